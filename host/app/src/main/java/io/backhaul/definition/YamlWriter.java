package io.backhaul.definition;

import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Present;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.events.DocumentEndEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ImplicitTuple;
import org.snakeyaml.engine.v2.events.MappingEndEvent;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceEndEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;
import org.snakeyaml.engine.v2.events.StreamEndEvent;
import org.snakeyaml.engine.v2.events.StreamStartEvent;

/** Writes YAML that {@link YamlReader} reads back as the same JSON, digit for digit. */
final class YamlWriter {
  /** Text without letters, which some parser would take for a number, a date or a merge key. */
  private static final Pattern NO_LETTERS = Pattern.compile("\\P{L}*");

  private static final Pattern INVISIBLE = Pattern.compile("[\\p{C}\\p{Z}&&[^ \\n]]");

  private final List<Event> events = new ArrayList<>();

  private YamlWriter() {}

  static String write(JsonObject file) {
    YamlWriter writer = new YamlWriter();
    writer.events.add(new StreamStartEvent());
    writer.events.add(new DocumentStartEvent(false, Optional.empty(), Map.of()));
    writer.value(file);
    writer.events.add(new DocumentEndEvent(false));
    writer.events.add(new StreamEndEvent());
    return new Present(DumpSettings.builder().setSplitLines(false).build())
        .emitToString(writer.events.iterator());
  }

  private void value(JsonValue value) {
    if (value instanceof JsonObject object) {
      events.add(new MappingStartEvent(Optional.empty(), Optional.empty(), true, FlowStyle.BLOCK));
      object.forEach(
          (key, member) -> {
            text(key);
            value(member);
          });
      events.add(new MappingEndEvent());
    } else if (value instanceof JsonArray array) {
      events.add(new SequenceStartEvent(Optional.empty(), Optional.empty(), true, FlowStyle.BLOCK));
      array.forEach(this::value);
      events.add(new SequenceEndEvent());
    } else if (value instanceof JsonString text) {
      text(Variables.escape(text.getString()));
    } else {
      scalar(value.toString(), ScalarStyle.PLAIN);
    }
  }

  /** The emitter falls back to quotes by itself where the syntax rules out the style asked for. */
  private void text(String text) {
    boolean quoted =
        Node.Type.ofUnquoted(text) != Node.Type.TEXT
            || NO_LETTERS.matcher(text).matches()
            || INVISIBLE.matcher(text).find();
    ScalarStyle bare = text.contains("\n") ? ScalarStyle.LITERAL : ScalarStyle.PLAIN;
    scalar(text, quoted ? ScalarStyle.DOUBLE_QUOTED : bare);
  }

  private void scalar(String text, ScalarStyle style) {
    ImplicitTuple untagged = new ImplicitTuple(true, true);
    events.add(new ScalarEvent(Optional.empty(), Optional.empty(), untagged, text, style));
  }
}
