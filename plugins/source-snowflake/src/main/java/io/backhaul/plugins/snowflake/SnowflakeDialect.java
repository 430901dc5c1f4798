package io.backhaul.plugins.snowflake;

import io.backhaul.spi.source.Dialect;
import io.backhaul.spi.source.Trait;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

final class SnowflakeDialect implements Dialect {
  private static final String TIMESTAMP = "YYYY-MM-DD\"T\"HH24:MI:SS.FF9";

  /** The free edition of jOOQ has no Snowflake, and the host uses only SQL that the two share. */
  @Override
  public String family() {
    return "POSTGRES";
  }

  @Override
  public Set<Trait> traits() {
    return Set.of(
        Trait.COMMITTING_DDL,
        Trait.UPPER_CASE_NAMES,
        Trait.BACKSLASH_ESCAPES,
        Trait.COLUMNAR,
        Trait.LAGGING_SESSIONS,
        Trait.METERED);
  }

  @Override
  public String integerType() {
    return Kind.NUMBER.type;
  }

  @Override
  public String textType() {
    return Kind.TEXT.type;
  }

  @Override
  public String keyText(List<String> types) {
    if (types.size() == 1) {
      return text(Kind.of(types.get(0)));
    }
    StringJoiner parts = new StringJoiner(" || ',' || ", "('[' || ", " || ']')");
    for (int index = 0; index < types.size(); index++) {
      String part = text(Kind.of(types.get(index))).replace("{0}", "{" + index + "}");
      parts.add("to_json(to_variant(" + part + "))");
    }
    return parts.toString();
  }

  @Override
  public String comparable(String type) {
    Kind kind = Kind.of(type);
    return kind == Kind.FLOAT || kind == Kind.VARIANT ? text(kind) : "{0}";
  }

  /** Variants are compared as values, since the order of keys in their text is unpredictable. */
  @Override
  public String differs(String type) {
    return "({0} is distinct from {1})";
  }

  @Override
  public String joined() {
    return "listagg({0}, ',') within group (order by {0})";
  }

  /** Times are formatted in Snowflake, where the JVM's zone and calendar cannot change them. */
  @Override
  public String readable(String type) {
    Kind kind = Kind.of(type);
    if (kind == Kind.VARIANT) {
      return "to_json({0})";
    }
    return kind.isTemporal() || kind == Kind.TIME ? text(kind) : "{0}";
  }

  @Override
  public Optional<String> size(String type) {
    return switch (Kind.of(type)) {
      case TEXT, BINARY, VARIANT ->
          Optional.of("coalesce(octet_length(" + readable(type) + "), 0)");
      default -> Optional.empty();
    };
  }

  private static String text(Kind kind) {
    return switch (kind) {
      case TEXT -> "{0}";
      case BOOLEAN, NUMBER, DECFLOAT, VARIANT -> "cast({0} as varchar)";
      // A plain cast would round a long id.
      case FLOAT ->
          "case when {0} = floor({0}) and abs({0}) < 1e37"
              + " then cast(cast({0} as number(38,0)) as varchar) else cast({0} as varchar) end";
      case BINARY -> "base64_encode({0})";
      case DATE -> "to_char({0}, 'YYYY-MM-DD')";
      case TIME -> trimmed("{0}", "HH24:MI:SS.FF9");
      case WALL_CLOCK -> trimmed("{0}", TIMESTAMP);
      case LOCAL_INSTANT, ZONED_INSTANT ->
          "(" + trimmed("convert_timezone('UTC', {0})", TIMESTAMP) + " || 'Z')";
    };
  }

  private static String trimmed(String time, String format) {
    return "rtrim(rtrim(to_char(%s, '%s'), '0'), '.')".formatted(time, format);
  }
}
