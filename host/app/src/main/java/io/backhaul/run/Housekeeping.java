package io.backhaul.run;

import static io.backhaul.sql.store.Tables.AUDIT;
import static io.backhaul.sql.store.Tables.EXCHANGE_BLOCK;
import static io.backhaul.sql.store.Tables.RUN;
import static io.backhaul.sql.store.Tables.RUN_JOURNAL;
import static io.backhaul.sql.store.Tables.RUN_REQUEST;

import io.backhaul.definition.Kind;
import io.backhaul.definition.Pipeline;
import io.backhaul.json.Records;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.source.Trait;
import io.backhaul.threads.Stop;
import io.backhaul.threads.Ticker;
import io.backhaul.warehouse.Fence;
import io.backhaul.warehouse.Ledger;
import io.backhaul.warehouse.Pruning;
import io.backhaul.warehouse.Warehouse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies retention to the store and the warehouses. Runs and their counts never expire. */
public final class Housekeeping {
  private static final Logger LOG = LoggerFactory.getLogger(Housekeeping.class);

  /** What all captured exchanges may take, compressed. */
  private static final long MOST_EXCHANGE_BYTES = 1L << 30;

  private static final Duration AUDIT_KEPT = Duration.ofDays(400);

  private final Engine engine;
  private final Map<String, Instant> swept = new HashMap<>();

  public Housekeeping(Engine engine) {
    this.engine = engine;
  }

  /** Sweeps now, and every hour. */
  public Ticker start() {
    return new Ticker(
            "housekeeping",
            failure -> LOG.warn("Cannot apply retention: {}", RunLines.describe(failure)))
        .once(this::sweep)
        .every(Duration.ofHours(1), this::sweep);
  }

  /** For connections that seldom run. One that is running is left to do it for itself. */
  public void sweep() {
    List<String> connections = engine.definitions().ids(Kind.CONNECTION);
    for (String connection : connections) {
      try {
        sweep(engine.definitions().pipeline(connection));
      } catch (SyncException e) {
        if (Thread.currentThread().isInterrupted()) {
          // The host is closing, and has taken its plugins away.
          return;
        }
        LOG.warn("Cannot apply retention to {}: {}", connection, e.getMessage());
      }
    }
    Instant now = engine.clock().instant();
    prune(RUN.CONNECTION_ID.notIn(connections), now.minus(Pruning.VALUES_KEPT), now);
  }

  /** Prunes the store after a connection's run. */
  void prune(Pipeline pipeline) {
    Instant now = engine.clock().instant();
    Duration kept = Duration.ofDays(pipeline.connection().retention().failureDays());
    prune(RUN.CONNECTION_ID.eq(pipeline.connection().id()), now.minus(kept), now);
  }

  private void sweep(Pipeline pipeline) {
    prune(pipeline);
    if (!pipeline.source().enabled()
        || (pipeline.source().has(Trait.METERED) && !worthWaking(pipeline.connection().id()))) {
      return;
    }
    Optional<Fence> taken =
        Fence.tryTake(pipeline.source().warehouse(), pipeline.connection().id());
    if (taken.isPresent()) {
      try (Fence fence = taken.get();
          Warehouse session = fence.open()) {
        Ledger ledger = new Ledger(session, fence);
        if (ledger.exists()) {
          ledger.takeOver(new Stop());
          ledger.prune(pipeline.connection().retention(), engine.clock().instant());
        }
      }
    }
  }

  /** Once a day at most, and only when no run has done the same that day. */
  private boolean worthWaking(String connection) {
    Instant now = engine.clock().instant();
    Instant yesterday = now.minus(Duration.ofDays(1));
    Long lastRun =
        engine
            .store()
            .sql()
            .fetchValue(
                DSL.select(DSL.max(RUN.FINISHED_AT))
                    .from(RUN)
                    .where(RUN.CONNECTION_ID.eq(connection)));
    if (lastRun == null
        || lastRun > yesterday.toEpochMilli()
        || swept.getOrDefault(connection, Instant.MIN).isAfter(yesterday)) {
      return false;
    }
    swept.put(connection, now);
    return true;
  }

  private void prune(Condition runs, Instant failuresFrom, Instant now) {
    long week = now.minus(Pruning.VALUES_KEPT).toEpochMilli();
    engine
        .store()
        .write(
            sql -> {
              forgetErrorText(sql, runs.and(RUN.FINISHED_AT.lt(failuresFrom.toEpochMilli())));
              var old =
                  DSL.selectOne()
                      .from(RUN)
                      .where(RUN.ID.eq(RUN_REQUEST.RUN_ID), RUN.FINISHED_AT.lt(week));
              sql.deleteFrom(RUN_REQUEST).whereExists(old).execute();
              sql.deleteFrom(EXCHANGE_BLOCK).where(EXCHANGE_BLOCK.KEPT_AT.lt(week)).execute();
              sql.deleteFrom(AUDIT)
                  .where(AUDIT.AT.lt(now.minus(AUDIT_KEPT).toEpochMilli()))
                  .execute();
              return boundExchanges(sql, MOST_EXCHANGE_BYTES);
            });
  }

  private static void forgetErrorText(DSLContext sql, Condition expired) {
    for (var run :
        sql.select(RUN.ID, RUN.ERRORS).from(RUN).where(expired, RUN.HAS_DETAILS.isTrue()).fetch()) {
      ErrorGroup.All errors = ErrorGroup.All.read(run.value2());
      List<ErrorGroup> counts = errors.groups().stream().map(ErrorGroup::withoutCauses).toList();
      sql.update(RUN)
          .set(RUN.ERRORS, Records.write(new ErrorGroup.All(errors.retained(), counts)))
          .set(RUN.HAS_DETAILS, false)
          .where(RUN.ID.eq(run.value1()))
          .execute();
      sql.deleteFrom(RUN_JOURNAL).where(RUN_JOURNAL.RUN_ID.eq(run.value1())).execute();
    }
  }

  /** Drops the oldest successes first, and failures only when no success is left. */
  static int boundExchanges(DSLContext sql, long mostBytes) {
    var b = EXCHANGE_BLOCK;
    long excess =
        sql.select(DSL.sum(b.BYTES)).from(b).fetchOptionalInto(Long.class).orElse(0L) - mostBytes;
    List<Integer> dropped = new ArrayList<>();
    if (excess > 0) {
      for (var block : sql.select(b.ID, b.BYTES).from(b).orderBy(b.FAILED, b.ID).fetch()) {
        if (excess > 0) {
          excess -= block.value2();
          dropped.add(block.value1());
        }
      }
    }
    dropped.forEach(id -> sql.deleteFrom(b).where(b.ID.eq(id)).execute());
    return dropped.size();
  }
}
