package io.backhaul.bench.camel;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.List;

/** A row, read and written by code made for this one table, with no reflection and no maps. */
record Customer(
    long id,
    String email,
    String firstName,
    String lastName,
    String company,
    String plan,
    BigDecimal mrr,
    int seats,
    boolean active,
    OffsetDateTime signedUpAt,
    LocalDate lastSeen,
    String traits) {
  private static final JsonFactory JSON = new JsonFactory();

  static Customer read(ResultSet row) throws SQLException {
    return new Customer(
        row.getLong(1),
        row.getString(2),
        row.getString(3),
        row.getString(4),
        row.getString(5),
        row.getString(6),
        row.getBigDecimal(7),
        row.getInt(8),
        row.getBoolean(9),
        row.getObject(10, OffsetDateTime.class),
        row.getObject(11, LocalDate.class),
        row.getString(12));
  }

  /** Of a customer, or of a list of them. */
  static byte[] json(Object body) throws IOException {
    ByteArrayOutputStream bytes =
        new ByteArrayOutputStream(320 * (body instanceof List<?> batch ? batch.size() : 1));
    try (JsonGenerator json = JSON.createGenerator(bytes)) {
      if (body instanceof List<?> batch) {
        json.writeStartArray();
        for (Object customer : batch) {
          ((Customer) customer).write(json);
        }
        json.writeEndArray();
      } else {
        ((Customer) body).write(json);
      }
    }
    return bytes.toByteArray();
  }

  private void write(JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeNumberField("id", id);
    json.writeStringField("email", email);
    json.writeStringField("first_name", firstName);
    json.writeStringField("last_name", lastName);
    json.writeStringField("company", company);
    json.writeStringField("plan", plan);
    json.writeNumberField("mrr", mrr);
    json.writeNumberField("seats", seats);
    json.writeBooleanField("active", active);
    json.writeStringField("signed_up_at", signedUpAt.toInstant().toString());
    json.writeStringField("last_seen", lastSeen.toString());
    json.writeFieldName("traits");

    try (JsonParser nested = JSON.createParser(traits)) {
      nested.nextToken();
      json.copyCurrentStructure(nested);
    }
    json.writeEndObject();
  }
}
