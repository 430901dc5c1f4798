package io.backhaul.snowflake;

import io.backhaul.spi.Json;
import jakarta.json.JsonObjectBuilder;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A statement's answer. */
record Result(int statementType, List<Result.Column> columns, List<Object[]> rows) {
  static final int SELECT = 0x1000;
  static final int DML = 0x3100;
  static final int SHOW = 0x4400;

  /** The type is its name on the wire, such as fixed or timestamp_tz. */
  record Column(String name, String type, int scale) {
    JsonObjectBuilder describe() {
      return Json.object()
          .add("name", name)
          .add("type", type)
          .add("scale", scale)
          .add("precision", type.equals("fixed") ? 38 : 0)
          .add("length", 0)
          .add("nullable", true);
    }
  }

  /** DDL counts no rows, not even CREATE TABLE AS SELECT. */
  static Result done() {
    return one(0x6000, "text", "Statement executed successfully.");
  }

  static Result one(int statementType, String type, Object value) {
    return new Result(
        statementType,
        List.of(new Column("status", type, 0)),
        List.<Object[]>of(new Object[] {value}));
  }

  static Result of(ResultSet found, Map<String, String> declared) throws SQLException {
    ResultSetMetaData described = found.getMetaData();
    List<Column> columns = new ArrayList<>();
    for (int at = 1; at <= described.getColumnCount(); at++) {
      String name = Translation.unmark(described.getColumnLabel(at).toUpperCase(Locale.ROOT));
      String type =
          switch (described.getColumnTypeName(at).replaceFirst("\\(.*", "")) {
            case "DECIMAL", "HUGEINT", "BIGINT", "INTEGER", "SMALLINT", "TINYINT" -> "fixed";
            case "DOUBLE" -> "real";
            case "BOOLEAN" -> "boolean";
            case "BLOB" -> "binary";
            case "DATE" -> "date";
            case "TIME_NS" -> "time";
            case "TIMESTAMP_NS" -> declared.getOrDefault(name, "timestamp_tz");
            case "JSON" -> declared.getOrDefault(name, "variant");
            default -> "text";
          };
      int scale = type.startsWith("time") ? 9 : type.equals("fixed") ? described.getScale(at) : 0;
      columns.add(new Column(name, type.toLowerCase(Locale.ROOT), scale));
    }
    List<Object[]> rows = new ArrayList<>();
    while (found.next()) {
      Object[] row = new Object[columns.size()];
      for (int at = 0; at < row.length; at++) {
        row[at] = found.getObject(at + 1) == null ? null : value(found, at + 1, columns.get(at));
      }
      rows.add(row);
    }
    return new Result(SELECT, columns, rows);
  }

  private static Object value(ResultSet found, int at, Column column) throws SQLException {
    return switch (column.type()) {
      case "fixed" -> new BigDecimal(found.getString(at));
      case "real", "boolean" -> found.getObject(at);
      case "binary" -> found.getBytes(at);
      case "timestamp_tz" -> found.getObject(at, LocalDateTime.class);
      default -> Translation.unmark(found.getString(at));
    };
  }
}
