package io.backhaul.plugins.snowflake;

import static java.util.Objects.requireNonNull;

import io.backhaul.spi.source.JsonBuffer;
import io.backhaul.spi.source.Row;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A result's current row, as {@link SnowflakeDialect#readable} selects it. */
final class ResultRow implements Row {
  private final Kind[] kinds;
  private final @Nullable Object[] values;

  ResultRow(List<String> types) {
    kinds = types.stream().map(Kind::of).toArray(Kind[]::new);
    values = new Object[kinds.length];
  }

  boolean moveToNext(ResultSet result) throws SQLException {
    if (!result.next()) {
      return false;
    }
    for (int column = 0; column < kinds.length; column++) {
      Object value =
          switch (kinds[column]) {
            case BOOLEAN -> result.getBoolean(column + 1);
            case NUMBER, DECFLOAT -> result.getBigDecimal(column + 1);
            case FLOAT -> result.getDouble(column + 1);
            case BINARY -> result.getBytes(column + 1);
            default -> result.getString(column + 1);
          };
      values[column] = result.wasNull() ? null : value;
    }
    return true;
  }

  @Override
  public boolean isNull(int column) {
    return values[column] == null;
  }

  @Override
  public long integer(int column) {
    return ((BigDecimal) value(column)).longValueExact();
  }

  @Override
  public String text(int column) {
    return (String) value(column);
  }

  @Override
  public void writeJson(int column, JsonBuffer out) {
    if (isNull(column)) {
      out.raw("null");
      return;
    }
    Object value = value(column);
    switch (kinds[column]) {
      case BOOLEAN, DECFLOAT -> out.raw(value.toString());
      case NUMBER -> out.raw(((BigDecimal) value).toPlainString());
      case FLOAT -> write((Double) value, out);
      case BINARY -> out.raw('"').raw(Base64.getEncoder().encode((byte[]) value)).raw('"');
      case VARIANT -> VariantText.write((String) value, out);
      default -> out.string((String) value);
    }
  }

  private Object value(int column) {
    return requireNonNull(values[column]);
  }

  private static void write(double number, JsonBuffer out) {
    if (!Double.isFinite(number)) {
      out.lacking(Double.toString(number));
    } else if (number == Math.rint(number) && Math.abs(number) < 1e18) {
      // It may be an id, which an exponent would spoil.
      out.number((long) number);
    } else {
      out.raw(Double.toString(number));
    }
  }
}
