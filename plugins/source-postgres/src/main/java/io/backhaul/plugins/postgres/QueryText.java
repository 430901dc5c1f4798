package io.backhaul.plugins.postgres;

import io.backhaul.spi.SyncException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads just enough of a query to be sure that it is one statement and stays within brackets. */
final class QueryText {
  private static final Pattern WORD = Pattern.compile("[A-Za-z_\\P{ASCII}][\\w$\\P{ASCII}]*+");
  private static final Pattern DOLLAR_TAG =
      Pattern.compile("\\$(?:[A-Za-z_\\P{ASCII}][\\w\\P{ASCII}]*+)?\\$");
  private static final Set<String> READS = Set.of("select", "values", "table");
  private static final Set<String> WRITES = Set.of("insert", "update", "delete", "merge");

  private final String sql;
  private final Deque<Integer> brackets = new ArrayDeque<>();
  private int at;
  private int end;
  private boolean verbSeen;

  private QueryText(String sql) {
    this.sql = sql;
  }

  /** The query without the semicolons and comments after it. All else keeps its place. */
  static String statement(String sql) {
    return new QueryText(sql.startsWith("\uFEFF") ? sql.substring(1) : sql).read();
  }

  /** Names a place as an editor would. */
  static String place(String sql, int index) {
    String before = sql.substring(0, index);
    return "line %s, column %s"
        .formatted(
            before.chars().filter(character -> character == '\n').count() + 1,
            before.codePointCount(before.lastIndexOf('\n') + 1, index) + 1);
  }

  private String read() {
    if (sql.indexOf('\0') >= 0) {
      throw mistake("holds a NUL character", sql.indexOf('\0'), "Remove it.");
    }
    boolean finished = false;
    for (skipBlanks(); at < sql.length(); skipBlanks()) {
      if (sql.charAt(at) == ';') {
        finished = true;
        at++;
      } else if (finished) {
        throw mistake("has a second statement", at, "A model is a single SELECT.");
      } else {
        skipToken();
        end = at;
      }
    }
    if (!brackets.isEmpty()) {
      throw unclosed("bracket", brackets.pop());
    }
    if (end == 0) {
      throw new SyncException("The query is empty. A model is a single SELECT.");
    }
    return sql.substring(0, end);
  }

  private void skipBlanks() {
    while (at < sql.length()) {
      if (sql.startsWith("--", at)) {
        while (at < sql.length() && sql.charAt(at) != '\n' && sql.charAt(at) != '\r') {
          at++;
        }
      } else if (sql.startsWith("/*", at)) {
        skipComment();
      } else if (sql.charAt(at) <= ' ') {
        at++;
      } else {
        return;
      }
    }
  }

  private void skipComment() {
    int start = at;
    int depth = 0;
    do {
      if (at >= sql.length()) {
        throw unclosed("comment", start);
      }
      int step = sql.startsWith("/*", at) ? 1 : sql.startsWith("*/", at) ? -1 : 0;
      depth += step;
      at += step == 0 ? 1 : 2;
    } while (depth > 0);
  }

  private void skipToken() {
    switch (sql.charAt(at)) {
      case '\'', '"' -> skipQuoted(false);
      case '$' -> skipDollarQuoted();
      case '(', '[' -> brackets.push(at++);
      case ')' -> closeBracket('(');
      case ']' -> closeBracket('[');
      default -> skipWord();
    }
  }

  private void closeBracket(char opening) {
    if (brackets.isEmpty() || sql.charAt(brackets.pop()) != opening) {
      throw mistake("closes a bracket that is not open", at, "Balance its brackets.");
    }
    at++;
  }

  private void skipWord() {
    Matcher match = WORD.matcher(sql).region(at, sql.length());
    if (!match.lookingAt()) {
      at++;
      return;
    }
    String word = match.group().toLowerCase(Locale.ROOT);
    checkVerb(word);
    at = match.end();
    if (word.equals("e") && sql.startsWith("'", at)) {
      skipEscapedString();
    }
  }

  /** The server refuses these as well, but only with a syntax error that hides the reason. */
  private void checkVerb(String word) {
    if (verbSeen || !brackets.isEmpty()) {
      return;
    }
    verbSeen = READS.contains(word);
    boolean refused =
        end == 0
            ? !verbSeen && !word.equals("with")
            : WRITES.contains(word) && sql.charAt(end - 1) == ')';
    if (refused) {
      throw ReadOnly.refusal(
          "found %s at %s".formatted(word.toUpperCase(Locale.ROOT), place(sql, at)), null);
    }
  }

  /** A string that carries on after a line break keeps its backslash escapes. */
  private void skipEscapedString() {
    int closed;
    do {
      skipQuoted(true);
      closed = at;
      skipBlanks();
    } while (sql.startsWith("'", at));
    at = closed;
  }

  /** A doubled quote reads as two quoted texts side by side, which ends in the same place. */
  private void skipQuoted(boolean escapes) {
    int start = at;
    char quote = sql.charAt(at++);
    while (at < sql.length() && sql.charAt(at) != quote) {
      at += escapes && sql.charAt(at) == '\\' ? 2 : 1;
    }
    if (at >= sql.length()) {
      throw unclosed(quote == '"' ? "quoted name" : "string", start);
    }
    at++;
  }

  private void skipDollarQuoted() {
    Matcher tag = DOLLAR_TAG.matcher(sql).region(at, sql.length());
    if (!tag.lookingAt()) {
      throw mistake("has a parameter or a stray $", at, "Write the value itself.");
    }
    int closing = sql.indexOf(tag.group(), tag.end());
    if (closing < 0) {
      throw unclosed("dollar-quoted string", at);
    }
    at = closing + tag.group().length();
  }

  private SyncException unclosed(String what, int start) {
    return mistake("opens a " + what, start, "It is never closed.");
  }

  private SyncException mistake(String what, int index, String advice) {
    return new SyncException("The query %s at %s. %s".formatted(what, place(sql, index), advice));
  }
}
