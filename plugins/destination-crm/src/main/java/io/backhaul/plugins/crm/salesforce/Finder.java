package io.backhaul.plugins.crm.salesforce;

import io.backhaul.plugins.crm.Field;
import io.backhaul.plugins.crm.Members;
import io.backhaul.plugins.crm.Records;
import io.backhaul.plugins.crm.Schema;
import io.backhaul.spi.Json;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.Percent;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.Response;
import jakarta.json.JsonValue;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Looks records up by match value, in SOQL. */
final class Finder {
  /** The URL and the headers, with their long token, share 16,384 bytes. */
  private static final int MOST_LIST_BYTES = 12_000;

  /** No field that can be matched on holds more. */
  private static final int LONGEST_KEY = 255;

  private static final DateTimeFormatter CREATED =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss[.SSS][XXX][XX]", Locale.ROOT);

  private final Api api;
  private final String user;
  private final Field match;
  private final boolean byId;
  private final String select;

  Finder(Api api, String user, Schema schema, Field match) {
    this.api = api;
    this.user = user;
    this.match = match;
    byId = match.name().equals("Id");
    select =
        "SELECT %s FROM %s WHERE %s IN ("
            .formatted(
                Stream.of("Id", match.name(), "CreatedById", "CreatedDate")
                    .filter(it -> schema.field(it).isPresent())
                    .distinct()
                    .collect(Collectors.joining(",")),
                schema.name(),
                match.name());
  }

  List<Request> queries(Set<String> keys) {
    List<Request> queries = new ArrayList<>();
    StringJoiner list = new StringJoiner(",");
    for (String value : keys) {
      // A value that no record can have may fail the whole query.
      if (byId
          ? value.matches("[a-zA-Z0-9]{15}([a-zA-Z0-5]{3})?")
          : value.length() <= LONGEST_KEY) {
        String literal = Percent.encode(literal(value));
        if (list.length() + literal.length() > MOST_LIST_BYTES) {
          queries.add(query(list));
          list = new StringJoiner(",");
        }
        list.add(literal);
      }
    }
    if (list.length() > 0) {
      queries.add(query(list));
    }
    return queries;
  }

  Map<String, List<Records.Found>> find(Set<String> keys, Http http) {
    // By id, as a query ignores case, and so two of them may return one record.
    Map<String, Map<String, Records.Found>> byValue = new HashMap<>();
    for (Request query : queries(keys)) {
      for (Optional<Request> next = Optional.of(query); next.isPresent(); ) {
        Response answer = http.send(next.get());
        JsonValue page = Api.read(answer);
        for (JsonValue record : Members.list(page, "records")) {
          String id = Json.text(record, "Id");
          byValue
              .computeIfAbsent(plain(Json.text(record, match.name())), it -> new HashMap<>(2))
              .put(id, new Records.Found(id, createdByUsAt(record)));
        }
        next = Members.flag(page, "done") ? Optional.empty() : Optional.of(nextPage(page, answer));
      }
    }
    Map<String, List<Records.Found>> found = new HashMap<>();
    for (String key : keys) {
      Optional.ofNullable(byValue.get(plain(key)))
          .ifPresent(records -> found.put(key, List.copyOf(records.values())));
    }
    return found;
  }

  /** The end of a long id only repeats the case of the rest. */
  private String plain(String value) {
    String key = match.key(value);
    return byId && key.length() == 18 ? key.substring(0, 15) : key;
  }

  private Request query(StringJoiner list) {
    return api.get("/query?q=" + Percent.encode(select) + list + ")");
  }

  private Request nextPage(JsonValue page, Response answer) {
    String path = Json.text(page, "nextRecordsUrl");
    if (!path.matches("/services/data/v[0-9.]+/query/[\\w-]+")) {
      throw Api.unreadable(answer);
    }
    return api.get(path.substring(path.indexOf("/query/")));
  }

  private String literal(String value) {
    if (match.kind() == Field.Kind.NUMBER) {
      return value;
    }
    String escaped =
        value
            .replace("\\", "\\\\")
            .replace("'", "\\'")
            .replace("\n", "\\n")
            .replace("\r", "\\r")
            .replace("\t", "\\t");
    return "'" + escaped + "'";
  }

  private Optional<Instant> createdByUsAt(JsonValue record) {
    try {
      return Json.text(record, "CreatedById").startsWith(user)
          ? Optional.of(OffsetDateTime.parse(Json.text(record, "CreatedDate"), CREATED).toInstant())
          : Optional.empty();
    } catch (DateTimeParseException inDoubt) {
      return Optional.empty();
    }
  }
}
