package io.backhaul.plugins.http;

import io.backhaul.spi.Mistakes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Text with placeholders. It is parsed once, so a value is never taken for a template.
 *
 * @param literals the text before each placeholder, and then the text after the last
 */
record Template(List<String> literals, List<Placeholder> placeholders) {
  static Template parse(String text, Mistakes mistakes) {
    List<String> literals = new ArrayList<>();
    List<Placeholder> placeholders = new ArrayList<>();
    int from = 0;
    for (int open = text.indexOf("{{"); open >= 0; open = text.indexOf("{{", from)) {
      int close = text.indexOf("}}", open);
      if (close < 0) {
        mistakes.add("has a {{ with no }} after it");
        from = text.length();
        break;
      }
      String name = text.substring(open + 2, close).strip();
      Optional<Placeholder> placeholder = Placeholder.named(name, mistakes.key());
      if (placeholder.isPresent()) {
        literals.add(text.substring(from, open));
        placeholders.add(placeholder.get());
      } else {
        mistakes.add(
            "{{ %s }} is not a placeholder. Expected key, row.FIELD, row, rows or operation"
                .formatted(name));
      }
      from = close + 2;
    }
    literals.add(text.substring(from));
    return new Template(List.copyOf(literals), List.copyOf(placeholders));
  }

  boolean isOnePlaceholder() {
    return placeholders.size() == 1 && literals.get(0).isEmpty() && literals.get(1).isEmpty();
  }

  String fill(Function<Placeholder, String> text) {
    StringBuilder filled = new StringBuilder(literals.get(0));
    for (int at = 0; at < placeholders.size(); at++) {
      filled.append(text.apply(placeholders.get(at))).append(literals.get(at + 1));
    }
    return filled.toString();
  }
}
