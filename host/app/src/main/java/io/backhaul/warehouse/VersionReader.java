package io.backhaul.warehouse;

import static io.backhaul.warehouse.Columns.VERSION;
import static io.backhaul.warehouse.Columns.at;
import static io.backhaul.warehouse.Columns.template;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.select;

import io.backhaul.spi.source.Dialect;
import io.backhaul.spi.source.Row;
import io.backhaul.sync.OwedRow;
import io.backhaul.warehouse.Layout.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;

/** Streams row versions as payloads, each after some facts about it. */
final class VersionReader {
  /** Marks a row whose values were left in the warehouse, since they could exhaust the heap. */
  private static final long TOO_LARGE = -1;

  private final Warehouse warehouse;
  private final Dialect dialect;
  private final Layout layout;

  VersionReader(Warehouse warehouse, Layout layout) {
    this.warehouse = warehouse;
    this.dialect = warehouse.dialect();
    this.layout = layout;
  }

  /**
   * Reads.
   *
   * @param rows has a version column and the layout's payload slots
   * @param facts texts and integers, which are the first columns of each row
   * @param ordered whether to sort by the first fact
   * @param mayBeLarge whether sizes must be checked before values are fetched
   */
  void read(
      Table<?> rows,
      List<Field<?>> facts,
      boolean ordered,
      boolean mayBeLarge,
      BiConsumer<Row, Payload> consumer) {
    List<String> types = new ArrayList<>();
    facts.forEach(fact -> types.add(typeOf(fact)));
    types.add(dialect.integerType());
    layout.payloadSlots().forEach(slot -> types.add(slot.type()));

    Optional<Condition> large = mayBeLarge ? large(rows) : Optional.empty();
    Select<Record> query =
        select(columns(rows, facts, true))
            .from(rows)
            .where(large.map(Condition::not).orElse(DSL.noCondition()));
    if (large.isPresent()) {
      query = query.unionAll(select(columns(rows, facts, false)).from(rows).where(large.get()));
    }
    if (ordered) {
      query = select().from(query.asTable("found")).orderBy(inline(1));
    }
    String sql = warehouse.sql().renderInlined(query);
    int version = facts.size();
    Payload payload = new Payload(layout, version + 1);
    warehouse.run(
        () ->
            warehouse
                .session()
                .read(
                    sql,
                    types,
                    row -> {
                      if (row.integer(version) == TOO_LARGE) {
                        payload.tooLarge();
                      } else {
                        payload.read(row, row.integer(version));
                      }
                      consumer.accept(row, payload);
                    }));
  }

  boolean mayBeLarge(Table<?>... tables) {
    for (Table<?> table : tables) {
      if (warehouse.call(
          () -> warehouse.session().mayHoldLargeRows(warehouse.sql().render(table)))) {
        return true;
      }
    }
    return false;
  }

  private List<Field<?>> columns(Table<?> rows, List<Field<?>> facts, boolean withValues) {
    List<Field<?>> columns = new ArrayList<>();
    for (Field<?> fact : facts) {
      add(columns, typeOf(fact), fact.getType() == String.class ? fact : fact.cast(Long.class));
    }
    Field<Long> version = withValues ? at(rows, VERSION) : inline(TOO_LARGE).cast(Long.class);
    add(columns, dialect.integerType(), version);
    for (Slot slot : layout.payloadSlots()) {
      add(columns, slot.type(), withValues ? at(rows, slot.field()) : Columns.none(slot.field()));
    }
    return columns;
  }

  private void add(List<Field<?>> columns, String type, Field<?> value) {
    columns.add(template(dialect.readable(type), List.of(value)).as("c" + columns.size()));
  }

  private Optional<Condition> large(Table<?> rows) {
    List<Field<Long>> sizes = new ArrayList<>();
    for (Slot slot : layout.payloadSlots()) {
      dialect
          .size(slot.type())
          .map(size -> template(size, List.of(at(rows, slot.field()))).cast(Long.class))
          .ifPresent(sizes::add);
    }
    return sizes.isEmpty()
        ? Optional.empty()
        : Optional.of(sum(sizes).gt((long) OwedRow.MAX_BYTES));
  }

  /** As a balanced tree, which stays shallow for a thousand columns. */
  private static Field<Long> sum(List<Field<Long>> terms) {
    int half = terms.size() / 2;
    return half == 0
        ? terms.get(0)
        : sum(terms.subList(0, half)).plus(sum(terms.subList(half, terms.size())));
  }

  private String typeOf(Field<?> fact) {
    return fact.getType() == String.class ? dialect.textType() : dialect.integerType();
  }
}
