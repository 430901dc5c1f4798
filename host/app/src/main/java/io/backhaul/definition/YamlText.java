package io.backhaul.definition;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** The characters of a file, as parser events. Explains what is not YAML at all. */
final class YamlText {
  static final int MAX_BYTES = 4 << 20;
  static final String QUOTE_PLACEHOLDERS =
      "Put quotes around a value that holds {{ }} or ${ }, as in \"{{ key }}\".";

  private final String text;
  private final Problems problems;
  private final Iterator<Event> events;

  YamlText(String text, Problems problems) {
    this.text = text;
    this.problems = problems;
    // With a buffer smaller than the text, the parser takes quadratic time over a long value.
    LoadSettings settings =
        LoadSettings.builder()
            .setBufferSize(text.length() + 1)
            .setCodePointLimit(Integer.MAX_VALUE)
            .build();
    events = new Parse(settings).parseString(text).iterator();
  }

  static YamlText of(Path file, Problems problems) {
    String message;
    try (InputStream stream = Files.newInputStream(file)) {
      byte[] bytes = stream.readNBytes(MAX_BYTES + 1);
      if (bytes.length <= MAX_BYTES) {
        StringWriter text = new StringWriter();
        new YamlUnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
        return new YamlText(text.toString(), problems);
      }
      message = "The file is larger than 4 MB. Split it, and apply each part.";
    } catch (NoSuchFileException e) {
      message = "There is no such file.";
    } catch (AccessDeniedException e) {
      message = "You have no permission to read the file.";
    } catch (CharacterCodingException e) {
      message = "The file is not UTF-8 text. Save it as UTF-8.";
    } catch (IOException e) {
      message = "Cannot read the file: " + e.getMessage();
    }
    throw problems.fatal(Node.NO_LINE, "", message);
  }

  static int line(Optional<Mark> mark) {
    return mark.map(it -> it.getLine() + 1).orElse(Node.NO_LINE);
  }

  /** The parser's messages quote the file, secrets included, so they are neither shown nor kept. */
  Event next() {
    try {
      return events.next();
    } catch (MarkedYamlEngineException e) {
      int line = line(e.getProblemMark());
      int start = line(e.getContextMark());
      String context =
          start == Node.NO_LINE ? "" : " (%s from line %d)".formatted(e.getContext(), start);
      throw problems.fatal(line, "", "This is not valid YAML" + context + ". " + advice(line));
    } catch (ReaderException e) {
      int at = Math.max(0, text.indexOf(e.getCodePoint()));
      throw problems.fatal(
          (int) text.substring(0, at + 1).lines().count(),
          "",
          "YAML does not allow the character U+%04X. Remove it, and save the file as UTF-8."
              .formatted(e.getCodePoint()));
    } catch (YamlEngineException | IllegalArgumentException e) {
      throw problems.fatal(Node.NO_LINE, "", "This is not valid YAML 1.2.");
    }
  }

  private String advice(int line) {
    String content = content(line);
    // The parser often notices a bad separator only on the line after it.
    for (int near = line; near >= line - 1; near--) {
      if (content(near).contains("\t")) {
        return "Line " + near + " has a tab: use spaces instead.";
      }
      if (content(near).contains("\u00a0")) {
        return "Line " + near + " has a no-break space (U+00A0): use plain spaces instead.";
      }
    }
    if (content.startsWith("```")) {
      return "Remove the Markdown fences around it.";
    }
    if (content.contains("{{") || content.contains("${")) {
      return QUOTE_PLACEHOLDERS;
    }
    return "Check the indentation, the space after each colon, and that quotes and brackets close."
        + " Put single quotes around a value that holds punctuation.";
  }

  private String content(int line) {
    return line < 1 ? "" : text.lines().skip(line - 1).findFirst().orElse("");
  }
}
