package io.backhaul.plugins.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.spi.Json;
import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Operation;
import io.backhaul.spi.source.JsonBuffer;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import org.jspecify.annotations.Nullable;

/** What the placeholders of one request, or of one row within it, stand for. */
final class Values {
  private final Operation operation;
  private final Change change;
  private final byte[] content;
  private @Nullable JsonObject row;

  /** For a batch, the change is its first, and no placeholder reads it. */
  Values(Operation operation, Change change, byte[] content) {
    this.operation = operation;
    this.change = change;
    this.content = content;
  }

  /** The row, or the array of a batch's rows. */
  byte[] content() {
    return content;
  }

  String text(Placeholder placeholder) {
    return switch (placeholder.kind()) {
      case KEY -> change.key();
      case OPERATION -> operation.word();
      case FIELD -> Json.text(field(placeholder));
      case ROW, ROWS -> new String(content, UTF_8);
    };
  }

  void writeJson(Placeholder placeholder, JsonBuffer out) {
    switch (placeholder.kind()) {
      case KEY, OPERATION -> out.string(text(placeholder));
      case ROW, ROWS -> out.raw(content);
      case FIELD -> {
        JsonValue value = field(placeholder);
        if (value instanceof JsonString string) {
          out.string(string.getString());
        } else {
          out.raw(value.toString().getBytes(UTF_8));
        }
      }
    }
  }

  private JsonValue field(Placeholder placeholder) {
    if (row == null) {
      row = change.row();
    }
    return Fields.find(row, placeholder.field());
  }
}
