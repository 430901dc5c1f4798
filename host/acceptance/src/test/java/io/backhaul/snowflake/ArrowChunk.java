package io.backhaul.snowflake;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** Rows in the form in which Snowflake sends a query's result. */
final class ArrowChunk {
  /** An offset travels as its minutes plus a day's. */
  private static final int UTC = 1440;

  private ArrowChunk() {}

  static byte[] of(List<Result.Column> columns, List<Object[]> rows) throws IOException {
    Schema schema = new Schema(columns.stream().map(ArrowChunk::field).toList());
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (BufferAllocator memory = new RootAllocator();
        VectorSchemaRoot batch = VectorSchemaRoot.create(schema, memory);
        ArrowStreamWriter writer = new ArrowStreamWriter(batch, null, bytes)) {
      for (int column = 0; column < columns.size(); column++) {
        FieldVector vector = batch.getVector(column);
        for (int row = 0; row < rows.size(); row++) {
          if (rows.get(row)[column] != null) {
            set(vector, row, rows.get(row)[column]);
          }
        }
      }
      batch.setRowCount(rows.size());
      writer.writeBatch();
    }
    return bytes.toByteArray();
  }

  private static Field field(Result.Column column) {
    ArrowType type =
        switch (column.type()) {
          case "fixed" -> new ArrowType.Decimal(38, column.scale(), 128);
          case "real" -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
          case "boolean" -> ArrowType.Bool.INSTANCE;
          case "binary" -> ArrowType.Binary.INSTANCE;
          case "timestamp_tz" -> ArrowType.Struct.INSTANCE;
          default -> ArrowType.Utf8.INSTANCE;
        };
    String logical = type == ArrowType.Utf8.INSTANCE ? "text" : column.type();
    Map<String, String> metadata =
        Map.of("logicalType", logical.toUpperCase(Locale.ROOT), "scale", "" + column.scale());
    List<Field> parts =
        type == ArrowType.Struct.INSTANCE
            ? List.of(integer("epoch", 64), integer("fraction", 32), integer("timezone", 32))
            : List.of();
    return new Field(column.name(), new FieldType(true, type, null, metadata), parts);
  }

  private static Field integer(String name, int bits) {
    return Field.nullable(name, new ArrowType.Int(bits, true));
  }

  private static void set(FieldVector vector, int row, Object value) {
    if (vector instanceof DecimalVector numbers) {
      numbers.setSafe(row, ((BigDecimal) value).setScale(numbers.getScale()));
    } else if (vector instanceof Float8Vector floats) {
      floats.setSafe(row, (Double) value);
    } else if (vector instanceof BitVector flags) {
      flags.setSafe(row, (Boolean) value ? 1 : 0);
    } else if (vector instanceof VarBinaryVector bytes) {
      bytes.setSafe(row, (byte[]) value);
    } else if (vector instanceof StructVector times) {
      LocalDateTime time = (LocalDateTime) value;
      times.setIndexDefined(row);
      ((BigIntVector) times.getChild("epoch")).setSafe(row, time.toEpochSecond(ZoneOffset.UTC));
      ((IntVector) times.getChild("fraction")).setSafe(row, time.get(ChronoField.NANO_OF_SECOND));
      ((IntVector) times.getChild("timezone")).setSafe(row, UTC);
    } else {
      ((VarCharVector) vector).setSafe(row, ((String) value).getBytes(UTF_8));
    }
  }
}
