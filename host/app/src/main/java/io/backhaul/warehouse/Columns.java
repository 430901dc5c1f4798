package io.backhaul.warehouse;

import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.name;

import io.backhaul.spi.destination.Operation;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.jooq.Condition;
import org.jooq.DataType;
import org.jooq.Field;
import org.jooq.SQL;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jooq.impl.SQLDataType;

/** The fixed columns of a connection's own tables, their codes, and terms built from columns. */
final class Columns {
  /** The id of the operation that wrote a row version: its run's number * 2^32 + its position. */
  static final Field<Long> VERSION = column("version", SQLDataType.BIGINT);

  static final Field<String> KEY = column("primary_key", SQLDataType.VARCHAR);

  /** The match value as text. NULL where the destination knows records by their key. */
  static final Field<String> IDENTITY = column("identity", SQLDataType.VARCHAR);

  static final Field<Short> OPERATION = column("operation", SQLDataType.SMALLINT);

  /** The run in which a version stopped being current, and why. */
  static final Field<Integer> ENDED = column("ended", SQLDataType.INTEGER);

  static final Field<Short> CAUSE = column("cause", SQLDataType.SMALLINT);

  /** What the destination knows a record by: its match value, or else its key. */
  static final Field<String> RECORD = column("record", SQLDataType.VARCHAR);

  static final Field<Short> PRESENCE = column("presence", SQLDataType.SMALLINT);
  static final Field<Short> STANDING = column("standing", SQLDataType.SMALLINT);
  static final Field<Short> TROUBLE = column("trouble", SQLDataType.SMALLINT);

  // The ordinals of these enums, of Operation and of Trouble are stored. Add constants at the end.

  enum Cause {
    SUPERSEDED,
    LEFT,
    INVALID
  }

  /** What is known of a record in the destination. */
  enum Presence {
    ABSENT,
    MAYBE,
    PRESENT
  }

  /** What a debt is waiting for. */
  enum Standing {
    DUE,
    /** A change, unless failed rows are retried. */
    REJECTED,
    /** Approval. */
    HELD,
    /** A delete that no run has counted yet: for mirror mode, or for its invalid row to leave. */
    UNANNOUNCED
  }

  static final Field<Short> DELETE = code(Operation.DELETE);

  private static final DateTimeFormatter INSTANT =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSSSSSxxx", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private Columns() {}

  /** A user's name, whose letter case is kept even where ours are not. */
  static SQL exactly(String name) {
    return DSL.raw('"' + name.replace("\"", "\"\"") + '"');
  }

  /** Only PostgreSQL reads the literal that jOOQ would write. */
  static Field<Instant> instant(Instant value) {
    return instant(inline(INSTANT.format(value)));
  }

  static Field<Instant> instant(Field<?> value) {
    return DSL.field("cast({0} as timestamptz)", SQLDataType.INSTANT, value);
  }

  static <T> Field<T> column(String name, DataType<T> type) {
    return DSL.field(name(name), type);
  }

  /** A column of this aliased table. */
  static <T> Field<T> at(Table<?> table, Field<T> column) {
    return DSL.field(name(table.getName(), column.getName()), column.getDataType());
  }

  /** These columns of an aliased table. */
  static List<Field<?>> all(Table<?> table, List<? extends Field<?>> columns) {
    return columns.stream().<Field<?>>map(column -> at(table, column)).toList();
  }

  @SafeVarargs
  static List<Field<?>> concat(List<? extends Field<?>>... parts) {
    List<Field<?>> all = new ArrayList<>();
    for (List<? extends Field<?>> part : parts) {
      all.addAll(part);
    }
    return all;
  }

  /** Fills in one of the dialect's templates. */
  static Field<Object> template(String template, Collection<? extends Field<?>> arguments) {
    return DSL.field("(" + template + ")", arguments.toArray(Field<?>[]::new));
  }

  static <T> Field<T> none(Field<T> column) {
    return DSL.castNull(column.getDataType());
  }

  static Field<Short> code(Enum<?> constant) {
    return inline(number(constant));
  }

  @SuppressWarnings("EnumOrdinal")
  static short number(Enum<?> constant) {
    return (short) constant.ordinal();
  }

  static <E extends Enum<E>> E constant(Class<E> type, short number) {
    return type.getEnumConstants()[number];
  }

  static Field<String> recordOf(Field<String> identity, Field<String> key) {
    return DSL.coalesce(identity, key);
  }

  static long firstId(int runNo) {
    return (long) runNo << 32;
  }

  static Condition inRun(Field<Long> id, int runNo) {
    return id.ge(firstId(runNo)).and(id.lt(firstId(runNo + 1)));
  }

  /** A condition that is known before the statement is made. */
  static Condition given(boolean fact) {
    return fact ? DSL.trueCondition() : DSL.falseCondition();
  }
}
