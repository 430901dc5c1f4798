package io.backhaul.fakes.hubspot;

import io.backhaul.spi.Json;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import java.util.Collection;
import java.util.List;
import java.util.UUID;

/** An error in HubSpot's form, for one input or for a whole request. */
final class RefusalException extends RuntimeException {
  final int status;
  private final JsonObject error;

  RefusalException(int status, String category, String message) {
    this(status, error(category, message));
  }

  RefusalException(int status, JsonObjectBuilder error) {
    super(null, null, false, false);
    this.status = status;
    this.error = error.build();
  }

  static RefusalException invalid(String message) {
    return new RefusalException(400, "VALIDATION_ERROR", message);
  }

  static RefusalException invalid(String code, String property, String message) {
    JsonObjectBuilder detail =
        Json.object()
            .add("code", code)
            .add("message", message)
            .add("context", Reply.context("propertyName", List.of(property)));
    return new RefusalException(
        400,
        error("VALIDATION_ERROR", "Property values were not valid")
            .add("errors", Json.array().add(detail)));
  }

  static RefusalException notFound(Collection<String> ids) {
    return new RefusalException(
        404,
        error("OBJECT_NOT_FOUND", "Some records could not be found")
            .add("context", Reply.context("ids", ids)));
  }

  static JsonObjectBuilder error(String category, String message) {
    return Json.object()
        .add("status", "error")
        .add("category", category)
        .add("message", message)
        .add("correlationId", UUID.randomUUID().toString());
  }

  JsonObject error() {
    return error;
  }

  JsonObject traced(String trace) {
    return Json.PROVIDER
        .createObjectBuilder(error)
        .add("context", Reply.context("objectWriteTraceId", List.of(trace)))
        .build();
  }
}
