package io.backhaul.plugins.http;

import io.backhaul.spi.Json;
import io.backhaul.spi.Mistakes;
import io.backhaul.spi.Settings;
import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.RunContext;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Rows as JSON or a form, in the structure that the user gave. With none, the rows' bytes pass
 * through unparsed.
 */
record ShapedBody(@Nullable JsonTemplate shape, @Nullable JsonTemplate wrapper, Encoding encoding)
    implements Body {
  private static final byte[] NOTHING = {};

  enum Encoding {
    JSON,
    FORM,
    NONE
  }

  static ShapedBody read(Settings endpoint, boolean batched, boolean form, Mistakes mistakes) {
    JsonTemplate body = template(endpoint, "body", mistakes);
    JsonTemplate item = template(endpoint, "item", mistakes);
    if (batched) {
      return readBatched(body, item, mistakes);
    }
    if (item != null) {
      mistakes.at("item").add("shapes the rows of a batch. Set batch_size, or use body");
    }
    refuse(body, Placeholder::wholeBatch, "needs batch_size. For one row, use {{ row }}", mistakes);
    JsonValue typed = body == null ? JsonValue.EMPTY_JSON_OBJECT : endpoint.json("body");
    if (Json.text(typed).isEmpty()) {
      return new ShapedBody(null, null, Encoding.NONE);
    }
    if (form && !(typed instanceof JsonObject)) {
      mistakes.at("body").add("expected names and values, as format is form");
    }
    return new ShapedBody(body, null, form ? Encoding.FORM : Encoding.JSON);
  }

  private static ShapedBody readBatched(
      @Nullable JsonTemplate body, @Nullable JsonTemplate item, Mistakes mistakes) {
    refuse(item, Placeholder::wholeBatch, "cannot stand within one of the rows", mistakes);
    if (item != null && !uses(item, Placeholder::perRow)) {
      mistakes
          .at("item")
          .add("says nothing of its row. Use {{ key }}, {{ row }} or {{ row.FIELD }}");
    }
    if (body != null && !uses(body, Placeholder::wholeBatch)) {
      if (item == null && uses(body, Placeholder::perRow)) {
        return new ShapedBody(body, null, Encoding.JSON);
      }
      mistakes.at("body").add("must hold {{ rows }}, or the rows of a batch would not be sent");
    }
    refuse(
        body,
        Placeholder::perRow,
        "differs from row to row, so it cannot stand beside {{ rows }}. Shape each row under item",
        mistakes);
    return new ShapedBody(item, body, Encoding.JSON);
  }

  @Override
  public byte[] item(Change change, Values values, RunContext run) {
    byte[] json = shape == null ? values.content() : shape.fill(values);
    return switch (encoding) {
      case JSON -> json;
      case FORM -> Form.encode(Json.parse(json).asJsonObject());
      case NONE -> NOTHING;
    };
  }

  @Override
  public byte[] envelope(Values batch) {
    return wrapper == null ? batch.content() : wrapper.fill(batch);
  }

  @Override
  public Optional<String> contentType() {
    return switch (encoding) {
      case JSON -> Optional.of("application/json");
      case FORM -> Optional.of(Form.CONTENT_TYPE);
      case NONE -> Optional.empty();
    };
  }

  @Override
  public List<Placeholder> placeholders() {
    return shape == null ? List.of() : shape.placeholders();
  }

  boolean namesRow() {
    return encoding != Encoding.NONE && (shape == null || uses(shape, Placeholder::perRow));
  }

  private static @Nullable JsonTemplate template(Settings endpoint, String key, Mistakes mistakes) {
    return endpoint.has(key) ? new JsonTemplate(endpoint.json(key), mistakes.at(key)) : null;
  }

  private static boolean uses(JsonTemplate template, Predicate<Placeholder> kind) {
    return template.placeholders().stream().anyMatch(kind);
  }

  private static void refuse(
      @Nullable JsonTemplate template,
      Predicate<Placeholder> kind,
      String problem,
      Mistakes mistakes) {
    if (template != null) {
      template.placeholders().stream()
          .filter(kind)
          .forEach(placeholder -> placeholder.report(problem, mistakes));
    }
  }
}
