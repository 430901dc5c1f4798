package io.backhaul.plugins.crm.salesforce;

import io.backhaul.plugins.crm.Members;
import io.backhaul.plugins.crm.Records;
import io.backhaul.spi.Json;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Outcome;
import io.backhaul.spi.destination.Response;
import jakarta.json.JsonArray;
import jakarta.json.JsonValue;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Why Salesforce did not do something, in its own code and words. */
record Refusal(String code, String message) {
  private static final Set<String> PASSING =
      Set.of(
          "UNABLE_TO_LOCK_ROW",
          "SERVER_UNAVAILABLE",
          "API_CURRENTLY_DISABLED",
          "TOO_MANY_APEX_REQUESTS",
          "REQUEST_LIMIT_EXCEEDED",
          "ALL_OR_NONE_OPERATION_ROLLED_BACK");
  private static final Set<String> UNCERTAIN =
      Set.of("UNKNOWN_EXCEPTION", "REQUEST_RUNNING_TOO_LONG", "QUERY_TIMEOUT");
  private static final Pattern BULK_FIELDS = Pattern.compile(":(?! \\w)([\\w, ]*)--$");
  private static final int MAX_FOREIGN_TEXT = 300;

  /** Of a whole call. Something in between, such as a proxy, may have answered instead. */
  static Refusal of(Response answer) {
    if (answer.json().orElse(JsonValue.NULL) instanceof JsonArray errors && !errors.isEmpty()) {
      return of(errors, "errorCode");
    }
    String text = answer.text();
    return new Refusal(
        Integer.toString(answer.status()),
        text.substring(0, Math.min(text.length(), MAX_FOREIGN_TEXT)));
  }

  /** Has the first error's code, and every error's words with the fields that they leave out. */
  static Refusal of(List<JsonValue> errors, String codeKey) {
    StringJoiner words = new StringJoiner("; ");
    for (JsonValue error : errors) {
      words.add(
          withFields(
              Json.text(error, "message"), Members.list(error, "fields").stream().map(Json::text)));
    }
    return errors.isEmpty()
        ? new Refusal("UNKNOWN_EXCEPTION", "Salesforce gave no reason.")
        : new Refusal(Json.text(errors.get(0), codeKey), words.toString());
  }

  /** From a Bulk result's {@code sf__Error}, which reads {@code CODE:message:fields --}. */
  static Refusal ofBulk(String error) {
    String[] parts = error.split(":", 2);
    String words = parts[parts.length - 1];
    Matcher tail = BULK_FIELDS.matcher(words);
    return new Refusal(
        parts[0].strip(),
        tail.find()
            ? withFields(words.substring(0, tail.start()), Stream.of(tail.group(1).split("[ ,]")))
            : words.replaceFirst(" ?--$", ""));
  }

  private static String withFields(String message, Stream<String> fields) {
    List<String> unnamed = fields.filter(it -> !message.contains(it)).toList();
    return unnamed.isEmpty() ? message : message + " " + unnamed;
  }

  boolean passes() {
    return PASSING.contains(code);
  }

  void stopIfOrgIsFull() {
    if (code.equals("STORAGE_LIMIT_EXCEEDED")) {
      throw new SyncException(
          "The Salesforce org is out of storage (%s). The rows stay owed: free some, and run again."
              .formatted(this));
    }
  }

  /**
   * What it means for one record.
   *
   * @param retries the outcome by code of rows that are tried again. They share one, since the host
   *     keeps rows in a batch only if their outcomes are equal, and a lock's words name its record
   */
  Records.Result result(boolean deleting, String id, Map<String, Outcome> retries) {
    stopIfOrgIsFull();
    if (deleting && code.equals("ENTITY_IS_DELETED")) {
      return new Records.Done(id, false);
    }
    if (passes()) {
      return new Records.Failed(
          retries.computeIfAbsent(code, it -> new Outcome.Deferred(code, message, Duration.ZERO)));
    }
    // The record may have just gone, which the next attempt's lookup will show.
    if (UNCERTAIN.contains(code) || (deleting && code.equals("INVALID_CROSS_REFERENCE_KEY"))) {
      return new Records.Failed(
          retries.computeIfAbsent(
              code, it -> new Outcome.Unconfirmed(code, message, Duration.ZERO)));
    }
    return new Records.Failed(new Outcome.Rejected(code, message));
  }

  @Override
  public String toString() {
    return code + ": " + message;
  }
}
