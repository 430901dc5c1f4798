package io.backhaul.definition;

import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Environment variables within the values of a file. */
final class Variables {
  private static final Pattern REFERENCE =
      Pattern.compile("(\\$\\$\\{)|\\$\\{(?:([A-Za-z_][A-Za-z0-9_]*+)})?");

  private Variables() {}

  /**
   * Fills in each reference, once: a variable's value is never expanded in turn.
   *
   * @param growth is told the length of each value before it is added
   * @return empty if a mistake was reported
   */
  static Optional<String> expand(
      String text, Map<String, String> environment, IntConsumer growth, Consumer<String> mistakes) {
    StringBuilder expanded = new StringBuilder();
    boolean complete = true;
    Matcher reference = REFERENCE.matcher(text);
    while (reference.find()) {
      String name = reference.group(2);
      if (name == null && reference.group(1) == null) {
        mistakes.accept("Expected a variable as ${NAME}. For the characters ${ write $${ instead.");
        return Optional.empty();
      }
      String value = name == null ? "${" : environment.get(name);
      if (value == null) {
        mistakes.accept("The environment variable " + Spelling.shorten(name) + " is not set.");
        complete = false;
      } else if (value.indexOf('\uFFFD') >= 0) {
        // The JVM decodes the environment by the locale, and would hand us a damaged password.
        mistakes.accept(
            "The environment variable %s is not text in this locale. Set LC_ALL=C.UTF-8."
                .formatted(name));
        complete = false;
      } else {
        growth.accept(value.length());
        reference.appendReplacement(expanded, Matcher.quoteReplacement(value));
      }
    }
    return complete ? Optional.of(reference.appendTail(expanded).toString()) : Optional.empty();
  }

  /** What expands to exactly this text. */
  static String escape(String text) {
    return text.replace("${", "$${");
  }
}
