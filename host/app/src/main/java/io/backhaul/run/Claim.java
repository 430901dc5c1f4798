package io.backhaul.run;

import static io.backhaul.sql.store.Tables.RUN;

import io.backhaul.definition.Definitions;
import io.backhaul.json.Records;
import io.backhaul.spi.SyncException;
import io.backhaul.sql.store.tables.records.RunRecord;
import io.backhaul.store.Store;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;

/**
 * A process's hold on a run in the store. It only spares processes from competing for one run: the
 * lease in the warehouse decides who may send. Once another has claimed the run, writes fail.
 */
final class Claim {
  /** An owner writes several times a second. */
  private static final long SILENCE_MILLIS = 3_000;

  final Run run;
  final Progress progress;
  final boolean cancelRequested;
  private final Store store;
  private final Definitions definitions;
  private final Condition ours;

  private Claim(Engine engine, RunRecord row) {
    store = engine.store();
    definitions = engine.definitions();
    run = Runs.read(row, store.now());
    progress = Runs.progress(row);
    cancelRequested = row.getCancelRequested();
    ours = RUN.ID.eq(row.getId()).and(RUN.OWNER.eq(row.getOwner())).and(RUN.FINISHED_AT.isNull());
  }

  /** The connection's oldest unfinished run, unless another living process has it. */
  static Optional<RunRecord> next(DSLContext sql, String connection, String owner, Instant now) {
    return sql.selectFrom(RUN)
        .where(RUN.CONNECTION_ID.eq(connection), RUN.FINISHED_AT.isNull())
        .orderBy(RUN.ID)
        .limit(1)
        .fetchOptional()
        .filter(row -> owner.equals(row.getOwner()) || orphaned(row, now));
  }

  static Optional<Claim> take(Engine engine, String connection, String owner) {
    Store store = engine.store();
    Instant now = engine.clock().instant();
    return store
        .write(
            sql ->
                next(sql, connection, owner, store.now())
                    .flatMap(
                        row ->
                            sql.update(RUN)
                                .set(RUN.OWNER, owner)
                                .set(RUN.STATUS, Records.word(opening(row)))
                                .set(RUN.SEEN_AT, store.now().toEpochMilli())
                                .set(
                                    RUN.STARTED_AT,
                                    DSL.coalesce(RUN.STARTED_AT, now.toEpochMilli()))
                                .where(RUN.ID.eq(row.getId()))
                                .returning()
                                .fetchOptional()))
        .map(row -> new Claim(engine, row));
  }

  /** Keeps other processes from taking the runs that this one is waiting to start. */
  static void keepAlive(Store store, String owner) {
    store.write(
        sql ->
            sql.update(RUN)
                .set(RUN.SEEN_AT, store.now().toEpochMilli())
                .where(RUN.OWNER.eq(owner), RUN.FINISHED_AT.isNull())
                .execute());
  }

  /** By the {@link Store#now} of the store. */
  static boolean orphaned(RunRecord row, Instant now) {
    return row.getOwner() == null
        || Math.abs(now.toEpochMilli() - row.getSeenAt()) > SILENCE_MILLIS;
  }

  /** The connection may have got another source since the run was queued. */
  void reads(String source) {
    if (!source.equals(run.source())) {
      write(sql -> sql.update(RUN).set(RUN.SOURCE_ID, source).where(ours).execute());
    }
  }

  boolean stillOurs() {
    return store.sql().fetchExists(RUN, ours);
  }

  /** Also does the other work. Returns whether a user has asked to cancel the run. */
  boolean save(Status status, Progress latest, Consumer<DSLContext> also) {
    RunRecord changes = changes(status, latest);
    return store.write(
        sql -> {
          update(sql, changes);
          also.accept(sql);
          return sql.fetchValue(RUN.CANCEL_REQUESTED, RUN.ID.eq(run.id()));
        });
  }

  /** Leaves the run for any process to resume at once. */
  void release(Progress latest) {
    RunRecord changes = changes(Status.INTERRUPTED, latest);
    changes.setOwner(null);
    store.write(sql -> update(sql, changes));
    RunLines.paused(run);
  }

  /** Ends the run, and does the other work in the same transaction. */
  void finish(
      Status status, Progress last, Optional<String> error, Instant at, Consumer<DSLContext> also) {
    RunRecord changes = changes(status, last.end(at));
    changes.setFinishedAt(at.toEpochMilli());
    // PostgreSQL refuses a NUL, which a service's answer may hold.
    changes.setError(error.map(text -> text.replace('\0', '\uFFFD')).orElse(null));
    Endings endings = new Endings(definitions);
    RunLines.ended(
        store.write(
            sql -> {
              also.accept(sql);
              update(sql, changes);
              Run ended = Runs.read(sql.fetchSingle(RUN, RUN.ID.eq(run.id())), store.now());
              endings.record(sql, ended);
              return ended;
            }));
  }

  /** Writes in one transaction, if the run is still this process's. */
  void write(Consumer<DSLContext> work) {
    RunRecord changes = new RunRecord();
    changes.setSeenAt(store.now().toEpochMilli());
    store.write(
        sql -> {
          update(sql, changes);
          work.accept(sql);
          return true;
        });
  }

  /** A resumed run stays interrupted until it is known where it will carry on. */
  private static Status opening(RunRecord row) {
    return row.getStartedAt() == null ? Status.QUERYING : Status.INTERRUPTED;
  }

  private RunRecord changes(Status status, Progress progress) {
    RunRecord changes = new RunRecord();
    changes.setStatus(Records.word(status));
    changes.setProgress(Records.write(progress));
    changes.setOperations(progress.counts().operations());
    changes.setSucceeded(progress.counts().succeeded());
    changes.setSeenAt(store.now().toEpochMilli());
    return changes;
  }

  private int update(DSLContext sql, RunRecord changes) {
    int rows = sql.update(RUN).set(changes).where(ours).execute();
    if (rows == 0) {
      throw new SyncException("Another process has taken over run " + run.id() + ".");
    }
    return rows;
  }
}
