package io.backhaul.plugins.crm.hubspot;

import io.backhaul.plugins.crm.Members;
import io.backhaul.spi.Json;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Response;
import jakarta.json.JsonValue;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An error in HubSpot's form, of which any part may be missing. */
record Problem(JsonValue json) {
  /** These are true of every row, so splitting the batch would only waste calls. */
  private static final Set<String> OF_THE_MAPPING =
      Set.of("PROPERTY_DOESNT_EXIST", "READ_ONLY_VALUE");

  private static final Pattern CODE_IN_MESSAGE = Pattern.compile("\"error\":\"([A-Z_]+)\"");

  static Problem of(Response answer) {
    return new Problem(answer.json().orElse(JsonValue.NULL));
  }

  static List<Problem> within(JsonValue content) {
    return Members.list(content, "errors").stream().map(Problem::new).toList();
  }

  /** The most exact code that it has. */
  String code(String fallback) {
    return Stream.concat(codes(), Stream.of(Json.text(json, "category")))
        .filter(code -> !code.isEmpty())
        .findFirst()
        .orElse(fallback);
  }

  String words() {
    String message = Json.text(json, "message");
    String words =
        Stream.concat(
                Stream.of(message),
                within(json).stream().map(Problem::words).filter(it -> !message.contains(it)))
            .filter(text -> !text.isEmpty())
            .collect(Collectors.joining(": "));
    return words.isEmpty() ? Json.text(json) : words;
  }

  List<String> context(String name) {
    return Members.list(Members.value(json, "context"), name).stream().map(Json::text).toList();
  }

  boolean notFound() {
    return Json.text(json, "category").equals("OBJECT_NOT_FOUND");
  }

  void stopIfOfTheMapping() {
    if (codes().anyMatch(OF_THE_MAPPING::contains)) {
      throw new SyncException(
          "HubSpot does not accept a mapped property: %s. Restore the property, or leave it out of the mapping."
              .formatted(words()));
    }
  }

  /** Some answers list the faulty properties only as JSON within their message. */
  private Stream<String> codes() {
    List<Problem> details = within(json);
    return details.isEmpty()
        ? CODE_IN_MESSAGE.matcher(Json.text(json, "message")).results().map(it -> it.group(1))
        : details.stream().map(detail -> Json.text(detail.json, "code"));
  }
}
