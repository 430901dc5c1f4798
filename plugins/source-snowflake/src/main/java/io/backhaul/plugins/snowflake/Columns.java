package io.backhaul.plugins.snowflake;

import io.backhaul.spi.SyncException;
import io.backhaul.spi.source.Column;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Chooses how each column of a model is stored. */
final class Columns {
  /** JSON null and SQL NULL are sent alike, so they must also compare alike. */
  private static final String AS_VARIANT = "strip_null_value(cast(%s as variant))";

  private Columns() {}

  static List<Column> of(ResultSetMetaData described) throws SQLException {
    Map<String, Column> columns = new LinkedHashMap<>();
    for (int at = 1; at <= described.getColumnCount(); at++) {
      String name = described.getColumnLabel(at);
      Column column = column(name, described.getColumnTypeName(at), described.getScale(at));
      if (columns.put(name, column) != null) {
        throw new SyncException(
            "The model has two columns named %s. Rename one with AS.".formatted(name));
      }
    }
    return List.copyOf(columns.values());
  }

  private static Column column(String name, String type, int scale) {
    return switch (type.replace("_", "")) {
      case "NUMBER" -> {
        String widest = "NUMBER(38," + scale + ")";
        yield new Column(name, widest, widest, "{0}", false);
      }
      case "BOOLEAN" -> plain(name, Kind.BOOLEAN);
      case "DECFLOAT" -> plain(name, Kind.DECFLOAT);
      case "DOUBLE" -> plain(name, Kind.FLOAT);
      case "BINARY" -> plain(name, Kind.BINARY);
      case "DATE" -> plain(name, Kind.DATE);
      case "TIME" -> plain(name, Kind.TIME);
      case "TIMESTAMPNTZ" -> plain(name, Kind.WALL_CLOCK);
      case "TIMESTAMPLTZ" -> plain(name, Kind.LOCAL_INSTANT);
      case "TIMESTAMPTZ" -> plain(name, Kind.ZONED_INSTANT);
      case "VARIANT", "OBJECT", "ARRAY" -> nested(name, type, "{0}");
      case "MAP" -> nested(name, "OBJECT", "{0}");
      case "VECTOR" -> nested(name, "ARRAY", "cast({0} as array)");
      case "GEOGRAPHY", "GEOMETRY" -> nested(name, "OBJECT", "st_asgeojson({0})");
      default -> new Column(name, "VARCHAR", Kind.TEXT.type, "cast({0} as varchar)", false);
    };
  }

  private static Column plain(String name, Kind kind) {
    return new Column(name, kind.type, kind.type, "{0}", kind.isTemporal());
  }

  private static Column nested(String name, String declared, String value) {
    return new Column(name, declared, Kind.VARIANT.type, AS_VARIANT.formatted(value), false);
  }
}
