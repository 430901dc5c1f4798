package io.backhaul.store;

import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.name;

import com.zaxxer.hikari.HikariDataSource;
import java.time.Clock;
import java.util.List;
import org.jooq.DSLContext;

/** What differs between the two databases that a store can be in. */
sealed interface Database permits Embedded, Postgres {
  HikariDataSource pool();

  DSLContext sql();

  /** Returns once no other process is writing, and keeps them out until the transaction ends. */
  void takeTurn(DSLContext transaction);

  /** The clock, set right by as much as this machine's differs from the database's. */
  Clock corrected(Clock clock);

  static List<String> changesets(DSLContext sql) {
    return sql.select(field(name("id"), String.class))
        .from(name("databasechangelog"))
        .fetchInto(String.class);
  }
}
