package io.backhaul.definition;

import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A value as the user wrote it, in YAML or JSON, before any setting says what it should be. */
sealed interface Node {
  int NO_LINE = 0;
  int MAX_DEPTH = 50;

  /** The line of its key, where it has one. */
  int line();

  /** What a scalar is when no setting says otherwise. */
  enum Type {
    NULL,
    BOOLEAN,
    NUMBER,
    TEXT;

    /** JSON's grammar, so that 007 and +15550100 stay the texts that they are meant as. */
    private static final Pattern DIGITS =
        Pattern.compile("-?(0|[1-9][0-9]*+)(\\.[0-9]++)?([eE][-+]?[0-9]{1,9})?");

    static Type ofUnquoted(String text) {
      return switch (text) {
        case "", "~", "null", "Null", "NULL" -> NULL;
        case "true", "True", "TRUE", "false", "False", "FALSE" -> BOOLEAN;
        default -> DIGITS.matcher(text).matches() ? NUMBER : TEXT;
      };
    }
  }

  record Scalar(int line, Type type, String text) implements Node {
    @Override
    public String toString() {
      return type + " on line " + line;
    }
  }

  record Items(int line, List<Node> items) implements Node {}

  record Entries(int line, Map<String, Node> entries) implements Node {}

  /** Stands for a value whose mistake has been reported already. */
  record Unreadable(int line) implements Node {}

  default boolean absent() {
    return this instanceof Scalar scalar && scalar.type() == Type.NULL;
  }

  static Node of(JsonValue value, Problems problems) {
    return of(value, problems, 0);
  }

  private static Node of(JsonValue value, Problems problems, int depth) {
    if (depth > MAX_DEPTH) {
      throw tooDeep(problems, NO_LINE);
    }
    if (value instanceof JsonObject object) {
      Map<String, Node> entries = new LinkedHashMap<>();
      object.forEach((key, member) -> entries.put(key, of(member, problems, depth + 1)));
      return new Entries(NO_LINE, entries);
    }
    if (value instanceof JsonArray array) {
      return new Items(NO_LINE, array.stream().map(it -> of(it, problems, depth + 1)).toList());
    }
    return value instanceof JsonString text
        ? new Scalar(NO_LINE, Type.TEXT, text.getString())
        : new Scalar(NO_LINE, Type.ofUnquoted(value.toString()), value.toString());
  }

  static InvalidDefinitionException tooDeep(Problems problems, int line) {
    return problems.fatal(line, "", "Values are nested more than " + MAX_DEPTH + " levels deep.");
  }
}
