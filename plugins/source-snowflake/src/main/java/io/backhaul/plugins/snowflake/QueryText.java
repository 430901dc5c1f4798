package io.backhaul.plugins.snowflake;

import io.backhaul.spi.SyncException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads just enough of a query to be sure that it is one statement and stays within brackets. */
final class QueryText {
  private static final Pattern TOKEN =
      Pattern.compile(
          String.join(
              "|",
              "(?<blank>\\s++|(?:--|//)[^\\r\\n]*+|/\\*.*?\\*/)",
              "'(?:[^'\\\\]++|\\\\.)*+'",
              "\"[^\"]*+\"",
              "\\$\\$.*?\\$\\$",
              "(?<unclosed>['\"]|/\\*|\\$\\$)",
              "\\w[\\w$]*+",
              "."),
          Pattern.DOTALL);
  private static final Set<String> STARTS = Set.of("select", "with", "(");

  private QueryText() {}

  /** The query without the semicolons and comments after it. All else keeps its place. */
  static String statement(String text) {
    String sql = text.startsWith("\uFEFF") ? text.substring(1) : text;
    Deque<Integer> brackets = new ArrayDeque<>();
    boolean finished = false;
    int end = 0;
    for (Matcher token = TOKEN.matcher(sql); token.find(); ) {
      String word = token.group();
      int at = token.start();
      finished |= word.equals(";");
      if (token.group("blank") != null || word.equals(";")) {
        continue;
      }
      if (finished) {
        throw mistake(sql, at, "has a second statement", "A model is a single SELECT.");
      } else if (token.group("unclosed") != null) {
        throw mistake(sql, at, "opens a quote or a comment", "It is never closed.");
      } else if (end == 0 && !STARTS.contains(word.toLowerCase(Locale.ROOT))) {
        throw mistake(sql, at, "does not start with SELECT or WITH", "A model only reads.");
      } else if (word.equals("(")) {
        brackets.push(at);
      } else if (word.equals(")") && brackets.poll() == null) {
        throw mistake(sql, at, "closes a bracket that is not open", "Balance its brackets.");
      }
      end = token.end();
    }
    if (!brackets.isEmpty()) {
      throw mistake(sql, brackets.pop(), "opens a bracket", "It is never closed.");
    }
    if (end == 0) {
      throw new SyncException("The query is empty. A model is a single SELECT.");
    }
    return sql.substring(0, end);
  }

  private static SyncException mistake(String sql, int at, String what, String advice) {
    String before = sql.substring(0, at);
    return new SyncException(
        "The query %s at line %s, column %s. %s"
            .formatted(
                what,
                before.chars().filter(character -> character == '\n').count() + 1,
                before.codePointCount(before.lastIndexOf('\n') + 1, at) + 1,
                advice));
  }
}
