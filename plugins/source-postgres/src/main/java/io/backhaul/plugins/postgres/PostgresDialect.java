package io.backhaul.plugins.postgres;

import io.backhaul.spi.source.Dialect;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

final class PostgresDialect implements Dialect {
  /** Keeps each string whole, and drops the white space between tokens. */
  private static final String COMPACT =
      "regexp_replace(cast(%s as text) collate \"C\", '(\"([^\"\\\\]|\\\\.)*\")|\\s+', '\\1', 'g')";

  @Override
  public String family() {
    return "POSTGRES";
  }

  @Override
  public String integerType() {
    return "int8";
  }

  @Override
  public String textType() {
    return "text";
  }

  @Override
  public String keyText(List<String> types) {
    if (types.size() == 1) {
      return "((" + text(types.get(0)) + ") collate \"C\")";
    }
    StringJoiner parts = new StringJoiner(" || ',' || ", "(('[' || ", " || ']') collate \"C\")");
    for (int index = 0; index < types.size(); index++) {
      String part = text(types.get(index)).replace("{0}", "{" + index + "}");
      parts.add("cast(to_json(" + part + ") as text) collate \"C\"");
    }
    return parts.toString();
  }

  @Override
  public String comparable(String type) {
    StoredType stored = StoredType.of(type);
    return stored.isScalar() && stored.kind().isExact() ? "{0}" : keyText(List.of(type));
  }

  @Override
  public String differs(String type) {
    return StoredType.of(type).kind().isExact()
        ? "({0} is distinct from {1})"
        : "record_image_ne(row({0}), row({1}))";
  }

  @Override
  public String readable(String type) {
    StoredType stored = StoredType.of(type);
    return switch (stored.kind()) {
      case FLOAT, SHORT_OTHER, LONG_OTHER ->
          stored.array() ? "cast({0} as text[])" : "cast({0} as text)";
      // A plain cast would add /32 to each host's address.
      case ADDRESS -> stored.array() ? "cast(cast({0} as text) as text[])" : "abbrev({0})";
      default -> "{0}";
    };
  }

  @Override
  public Optional<String> size(String type) {
    StoredType stored = StoredType.of(type);
    if (!stored.isScalar() || stored.kind() == Kind.LONG_OTHER) {
      // No compression method packs a megabyte into so few bytes.
      return Optional.of(
          bytes(
              "case when pg_column_size({0}) < 1000 then pg_column_size({0})"
                  + " else octet_length(cast({0} as text)) end"));
    }
    return stored.isCollatable() || stored.kind() == Kind.BYTES
        ? Optional.of(bytes("octet_length({0})"))
        : Optional.empty();
  }

  /** As int8, so that the sizes of many columns can be added up. */
  private static String bytes(String count) {
    return "cast(coalesce(" + count + ", 0) as int8)";
  }

  private String text(String type) {
    StoredType stored = StoredType.of(type);
    if (stored.array()) {
      return switch (stored.kind()) {
        case BYTES, DATE, TIMESTAMP, INSTANT -> arrayText(text(type.replace("[]", "")));
        case FLOAT -> "cast(to_json({0}) as text)";
        default -> COMPACT.formatted("to_json(" + readable(type) + ")");
      };
    }
    return switch (stored.kind()) {
      // A plain cast would drop the padding.
      case PADDED_TEXT -> "textin(bpcharout({0}))";
      case BYTES -> "replace(encode({0}, 'base64'), chr(10), '')";
      case DATE, TIMESTAMP -> isoText("{0}", "");
      case INSTANT -> isoText("timezone('UTC', {0})", " || 'Z'");
      case JSON, JSONB ->
          "case when %s_typeof({0}) in ('object', 'array') then %s else %s collate \"C\" end"
              .formatted(type, COMPACT.formatted("{0}"), unquoted("{0}"));
      case ADDRESS -> readable(type);
      default -> "cast({0} as text)";
    };
  }

  /** Keeps the shape that to_json gives an array, and puts our own text in each of its strings. */
  private static String arrayText(String elementText) {
    return "format(regexp_replace(cast(to_json({0}) as text), '\"[^\"]*\"', '\"%s\"', 'g'),"
        + (" variadic array(select " + elementText.replace("{0}", "element"))
        + " from unnest({0}) element where element is not null))";
  }

  /** Outside the years 1 to 9999, ISO 8601 has a sign, and it calls 1 BC the year 0. */
  private static String isoText(String value, String zone) {
    return ("case when %1$s >= '0001-01-01' and %1$s < '10000-01-01' then %2$s%3$s"
            + " when not isfinite(%1$s) then %2$s"
            + " when %1$s >= '10000-01-01' then '+' || %2$s%3$s"
            + " else to_char(extract(year from %1$s) + 1, 'FM0000')"
            + " || substr(left(%2$s, -3), 5)%3$s end")
        .formatted(value, unquoted("to_json(" + value + ")"), zone);
  }

  private static String unquoted(String json) {
    return "(" + json + " #>> cast(array[] as text[]))";
  }
}
