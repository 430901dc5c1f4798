package io.backhaul.snowflake;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns Snowflake's SQL into DuckDB's, and refuses what Snowflake's documentation does not have.
 */
final class Translation {
  static final int UNSUPPORTED = 1003;

  /** Marks a lower-case letter in a name, since DuckDB ignores case even within quotes. */
  private static final String LOWER = "ˆ";

  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)--[^\\n]*|/\\*.*?\\*/|'(?:[^'\\\\]++|\\\\.|'')*+'|\"(?:[^\"]++|\"\")*+\"|[\\w$]+|\\s+|.");

  /** The words that may come before a bracket: documented functions, types and keywords. */
  private static final Set<String> BEFORE_BRACKET =
      Set.of(
          """
          ABS BASE64_ENCODE BITSHIFTRIGHT CAST COALESCE CONVERT_TIMEZONE COUNT DATE_PART DECIMAL
          FLOOR GREATEST LEFT
          LISTAGG LOWER MAX MIN OCTET_LENGTH PARSE_JSON ROW_NUMBER RTRIM STRIP_NULL_VALUE SYSTEM$WAIT
          TO_BINARY TO_CHAR TO_JSON TO_VARIANT TRIM BINARY NUMBER VARCHAR ALL AND AS BY CASE DISTINCT
          ELSE EXCEPT EXISTS FROM GROUP HAVING IN JOIN NOT ON OR OVER SELECT THEN UNION VALUES WHEN
          WHERE"""
              .split("\\s"));

  private static final Pattern FOREIGN =
      Pattern.compile(
          String.join(
              "|",
              "^(?!SELECT|WITH|INSERT|UPDATE|DELETE|CREATE|ALTER|DROP|SHOW|COMMIT|ROLLBACK)\\w+",
              "\\b(INDEX|RETURNING|SAVEPOINT|COLLATE|BYTEA|JSONB|INT8|LATERAL|GENERATED)\\b",
              "ON (CONFLICT|COMMIT)|FOR UPDATE|DISTINCT ON|SELECT EXISTS|, ADD |<<|>>|\\[\\]",
              "ROW_NUMBER\\(\\) OVER \\((?!ORDER BY)",
              "\\) AS N ?\\(",
              "TIME ZONE ''"));

  private static final Map<String, String> WORDS =
      Map.ofEntries(
          Map.entry("NUMBER", "DECIMAL"),
          Map.entry("FLOAT", "DOUBLE"),
          Map.entry("TIME", "TIME_NS"),
          Map.entry("TIMESTAMP", "TIMESTAMP_NS"),
          Map.entry("TIMESTAMPTZ", "TIMESTAMP_NS"),
          Map.entry("TIMESTAMP_TZ", "TIMESTAMP_NS"),
          Map.entry("TIMESTAMP_LTZ", "TIMESTAMP_NS"),
          Map.entry("TIMESTAMP_NTZ", "TIMESTAMP_NS"),
          Map.entry("VARIANT", "JSON"),
          Map.entry("OBJECT", "JSON"),
          Map.entry("ARRAY", "JSON"),
          Map.entry("TO_JSON", "SHUFFLED_JSON"),
          Map.entry("TO_VARIANT", "TO_JSON"),
          Map.entry("GREATEST", "GREATEST_OR_NULL"));

  private final List<String> literals = new ArrayList<>();

  /** In upper case and without comments, with each string emptied and each name made plain. */
  final String shape;

  Translation(String sql) {
    StringBuilder text = new StringBuilder();
    String word = "";
    for (Matcher found = TOKEN.matcher(sql); found.find(); ) {
      String token = found.group();
      if (token.isBlank() || token.startsWith("--") || token.startsWith("/*")) {
        text.append(token.contains("\n") ? "\n" : " ");
        continue;
      }
      if (token.equals("(") && !word.isEmpty() && !BEFORE_BRACKET.contains(word)) {
        // A table's name is followed by its columns.
        refuseUnless(text.toString().matches("(?s).*(TABLE|EXISTS|INTO|\\.) ?[\\w$]+\\s*"), word);
      }
      word = Character.isLetter(token.charAt(0)) ? token.toUpperCase(Locale.ROOT) : "";
      if (token.startsWith("'")) {
        literals.add(unescape(token));
        text.append("''");
      } else {
        text.append(token.startsWith("\"") ? mark(token) : token.toUpperCase(Locale.ROOT));
      }
    }
    shape = text.toString().replaceAll(" +", " ").strip().replaceFirst(";$", "");
    Matcher foreign = FOREIGN.matcher(shape.replaceAll("\"[^\"]*\"", "N"));
    refuseUnless(!foreign.find(), foreign.hitEnd() ? "" : foreign.group());
  }

  String literal(int index) {
    return literals.get(index);
  }

  /** DuckDB keeps temporary tables outside any schema. */
  String forDuckDb(Set<String> temporary, Instant now) {
    String sql = shape;
    for (String table : temporary) {
      sql = sql.replace(table, table.substring(table.indexOf('.') + 1));
    }
    sql =
        sql.replace("TIMESTAMP WITH TIME ZONE", "TIMESTAMP_TZ")
            .replace(" PRIMARY KEY", "")
            .replace("CREATE TRANSIENT SCHEMA", "CREATE SCHEMA")
            .replaceAll("BINARY\\(\\d+\\)|\\bBINARY\\b", "BLOB")
            .replaceAll("\\bNUMBER\\b(?!\\()", "NUMBER(38,0)")
            .replaceAll("AUTOINCREMENT START 1 INCREMENT 1 ORDER", "DEFAULT NEXTVAL(COUNTER)")
            .replaceAll("LISTAGG\\((.*?)\\) WITHIN GROUP \\((.*?)\\)", "STRING_AGG($1 $2)");
    StringBuilder text = new StringBuilder();
    int literal = 0;
    for (Matcher found = TOKEN.matcher(sql); found.find(); ) {
      String token = found.group();
      text.append(
          switch (token) {
            case "''" -> quote(literals.get(literal++));
            case "COUNTER" -> "'main.counter'";
            case "CURRENT_TIMESTAMP" -> "CAST('" + now + "' AS TIMESTAMP_NS)";
            default -> WORDS.getOrDefault(token, token);
          });
    }
    return text.toString();
  }

  static String quote(String text) {
    return text == null ? "NULL" : "'" + text.replace("'", "''") + "'";
  }

  static String unmark(String text) {
    return text.contains(LOWER)
        ? Pattern.compile(LOWER + "(.)")
            .matcher(text)
            .replaceAll(letter -> letter.group(1).toLowerCase(Locale.ROOT))
        : text;
  }

  private static String mark(String name) {
    return Pattern.compile("[a-z]")
        .matcher(name)
        .replaceAll(letter -> LOWER + letter.group().toUpperCase(Locale.ROOT));
  }

  private static String unescape(String literal) {
    return Pattern.compile("(?s)''|\\\\(.)")
        .matcher(literal.substring(1, literal.length() - 1))
        .replaceAll(
            it ->
                it.group(1) == null
                    ? "'"
                    : Matcher.quoteReplacement(it.group(1).replace('n', '\n').replace('t', '\t')));
  }

  private static void refuseUnless(boolean known, String what) {
    if (!known) {
      throw new Refusal(UNSUPPORTED, "42000", "SQL compilation error: unexpected '" + what + "'.");
    }
  }
}
