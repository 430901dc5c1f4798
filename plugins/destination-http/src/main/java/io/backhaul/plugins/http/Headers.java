package io.backhaul.plugins.http;

import io.backhaul.spi.Mistakes;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The headers of an endpoint's requests. */
final class Headers {
  static final String ASCII_ONLY =
      "can hold only printable ASCII characters, as it is sent in a header";

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9!#$%&'*+.^_`|~-]+");
  private static final Set<String> OF_THE_CLIENT =
      Set.of(
          "connection",
          "content-encoding",
          "content-length",
          "expect",
          "host",
          "transfer-encoding",
          "upgrade");

  private final Map<String, String> fixed;
  private final Map<String, Template> varying = new LinkedHashMap<>();

  /** The endpoint's own headers replace inherited ones of the same name. */
  Headers(Map<String, String> inherited, Map<String, String> own, Mistakes mistakes) {
    Map<String, String> constants = byName();
    constants.putAll(inherited);
    read(own, mistakes)
        .forEach(
            (name, value) -> {
              Template template = Template.parse(value, mistakes.at(name));
              constants.remove(name);
              if (template.placeholders().isEmpty()) {
                constants.put(name, value);
              } else {
                varying.put(name, template);
              }
            });
    this.fixed = Map.copyOf(constants);
  }

  static <V> Map<String, V> byName() {
    return new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  }

  /** Checks headers as a user wrote them, and strips their values. */
  static Map<String, String> read(Map<String, String> typed, Mistakes mistakes) {
    Map<String, String> headers = byName();
    typed.forEach(
        (name, value) -> {
          checkName(name, mistakes.at(name));
          if (!isPrintable(value.strip().replaceAll("\\{\\{[^{}]*}}", ""))) {
            mistakes.at(name).add(ASCII_ONLY);
          }
          if (headers.put(name, value.strip()) != null) {
            mistakes.at(name).add("is given twice. Letter case does not tell headers apart");
          }
        });
    return headers;
  }

  static void checkName(String name, Mistakes mistakes) {
    if (!NAME.matcher(name).matches()) {
      mistakes.add("expected a header name, such as X-Team, with no space or colon");
    } else if (OF_THE_CLIENT.contains(name.toLowerCase(Locale.ROOT))) {
      mistakes.add("is a header that Backhaul sets itself. Remove it");
    }
  }

  static boolean isPrintable(String value) {
    return value.chars().allMatch(character -> character >= ' ' && character <= '~');
  }

  List<Placeholder> placeholders() {
    return varying.values().stream().flatMap(value -> value.placeholders().stream()).toList();
  }

  Map<String, String> fill(Values values) {
    if (varying.isEmpty()) {
      return fixed;
    }
    Map<String, String> headers = new HashMap<>(fixed);
    varying.forEach(
        (name, value) -> headers.put(name, value.fill(placeholder -> text(placeholder, values))));
    return headers;
  }

  /** Headers have no encoding that every server undoes, and they lose their outer spaces. */
  private static String text(Placeholder placeholder, Values values) {
    String text = values.text(placeholder);
    if (text.isEmpty()) {
      throw new UnfitRowException(placeholder, "is null or empty, and the header needs a value");
    }
    if (!isPrintable(text) || text.startsWith(" ") || text.endsWith(" ")) {
      throw new UnfitRowException(
          placeholder,
          "has a control character, a non-ASCII character or an outer space, which a header cannot carry");
    }
    return text;
  }
}
