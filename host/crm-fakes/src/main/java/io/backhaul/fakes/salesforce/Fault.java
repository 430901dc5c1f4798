package io.backhaul.fakes.salesforce;

import io.backhaul.spi.Json;
import jakarta.json.JsonObject;
import java.util.List;

/** An error of one record, or of the whole request if nothing catches it sooner. */
final class Fault extends RuntimeException {
  final int status;
  final String code;
  final List<String> fields;

  Fault(String code, String message, String... fields) {
    this(400, code, message, fields);
  }

  Fault(int status, String code, String message, String... fields) {
    super(message, null, false, false);
    this.status = status;
    this.code = code;
    this.fields = List.of(fields);
  }

  static Fault notFound() {
    return new Fault(404, "NOT_FOUND", "The requested resource does not exist");
  }

  JsonObject ofRecord() {
    var names = Json.array();
    fields.forEach(names::add);
    return Json.object()
        .add("statusCode", code)
        .add("message", getMessage())
        .add("fields", names)
        .build();
  }
}
