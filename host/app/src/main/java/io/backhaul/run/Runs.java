package io.backhaul.run;

import static io.backhaul.sql.store.Tables.RUN;
import static io.backhaul.sql.store.Tables.RUN_REQUEST;

import io.backhaul.json.Records;
import io.backhaul.sql.store.tables.records.RunRecord;
import io.backhaul.store.Store;
import io.backhaul.sync.Scope;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;

/** The queue and the history of runs, in the store. */
public final class Runs {
  /**
   * Which runs to list.
   *
   * @param before only runs older than the one of this id
   */
  public record Filter(
      Optional<String> connection,
      List<Status> statuses,
      boolean hideNoOperations,
      boolean hideNoSuccesses,
      Optional<String> before) {

    public static Filter of(Optional<String> connection) {
      return new Filter(connection, List.of(), false, false, Optional.empty());
    }
  }

  private final Store store;
  private final Clock clock;

  public Runs(Store store, Clock clock) {
    this.store = store;
    this.clock = clock;
  }

  public Run get(String id) {
    return find(id)
        .orElseThrow(
            () ->
                new RefusedException(
                    RefusedException.Why.UNKNOWN,
                    "There is no such run. 'backhaul runs' lists them, with their ids."));
  }

  public Optional<Run> find(String id) {
    return store.sql().fetchOptional(RUN, RUN.ID.eq(id)).map(this::read);
  }

  /** The runs that ended since then with a rejected or invalid row, newest first. */
  public List<Run> withErrorsSince(String connection, Instant since) {
    return store
        .sql()
        .selectFrom(RUN)
        .where(RUN.CONNECTION_ID.eq(connection), RUN.FINISHED_AT.ge(since.toEpochMilli()))
        .orderBy(RUN.ID.desc())
        .fetch(this::read)
        .stream()
        .filter(run -> run.counts().failed() > 0)
        .toList();
  }

  public ErrorGroup.All errors(String id) {
    return ErrorGroup.All.read(store.sql().fetchValue(RUN.ERRORS, RUN.ID.eq(id)));
  }

  /** Newest first. */
  public List<Run> list(Filter filter, int most) {
    Condition none = DSL.noCondition();
    return store
        .sql()
        .selectFrom(RUN)
        .where(
            filter.connection().map(RUN.CONNECTION_ID::eq).orElse(none),
            filter.statuses().isEmpty()
                ? none
                : RUN.STATUS.in(filter.statuses().stream().map(Records::word).toList()),
            filter.hideNoOperations() ? RUN.OPERATIONS.gt(0L) : none,
            filter.hideNoSuccesses() ? RUN.SUCCEEDED.gt(0L) : none,
            filter.before().map(RUN.ID::lt).orElse(none))
        .orderBy(RUN.ID.desc())
        .limit(most)
        .fetch(this::read);
  }

  /** The ids of the runs that have not ended. */
  public Set<String> unfinished() {
    return Set.copyOf(store.sql().fetchValues(RUN.ID, RUN.FINISHED_AT.isNull()));
  }

  /**
   * Stores a run before anything is done for it.
   *
   * @param owner the process that will execute it. Without one, it may be a run that is already
   *     waiting: that one has not read the source yet, so it serves as well
   */
  Run enqueue(Trigger trigger, String source, Optional<String> owner) {
    return get(
        store.write(
            sql -> repeated(sql, trigger).orElseGet(() -> add(sql, trigger, source, owner))));
  }

  /** Queues a run, or shares a waiting one, as part of the caller's {@link Store#write}. */
  public void queue(DSLContext sql, Trigger trigger, String source) {
    add(sql, trigger, source, Optional.empty());
  }

  /** Asks the run's process to cancel it. A run that has not started is canceled at once. */
  void requestCancel(String id) {
    store.write(sql -> requestCancel(sql, id));
  }

  /** Takes back the trigger that had this key, and cancels its run unless another shares it. */
  public Run withdraw(String connection, String key) {
    return get(store.write(sql -> withdraw(sql, connection, key)));
  }

  private String withdraw(DSLContext sql, String connection, String key) {
    Condition requests = RUN_REQUEST.CONNECTION_ID.eq(connection);
    String id =
        sql.update(RUN_REQUEST)
            .set(RUN_REQUEST.WITHDRAWN, true)
            .where(requests, RUN_REQUEST.IDEMPOTENCY_KEY.eq(key))
            .returningResult(RUN_REQUEST.RUN_ID)
            .fetchOptional(RUN_REQUEST.RUN_ID)
            .orElseThrow(
                () ->
                    new RefusedException(
                        RefusedException.Why.UNKNOWN,
                        "No trigger of this connection had that Idempotency-Key."));
    if (!sql.fetchExists(RUN, RUN.ID.eq(id), RUN.PINNED.isTrue())
        && !sql.fetchExists(
            RUN_REQUEST, requests, RUN_REQUEST.RUN_ID.eq(id), RUN_REQUEST.WITHDRAWN.isFalse())) {
      requestCancel(sql, id);
    }
    return id;
  }

  private int requestCancel(DSLContext sql, String id) {
    Instant now = clock.instant();
    sql.update(RUN)
        .set(RUN.STATUS, Records.word(Status.CANCELED))
        .set(RUN.FINISHED_AT, now.toEpochMilli())
        .set(RUN.PROGRESS, Records.write(progress(sql.fetchSingle(RUN, RUN.ID.eq(id))).end(now)))
        .where(RUN.ID.eq(id), RUN.FINISHED_AT.isNull(), RUN.STARTED_AT.isNull())
        .returning()
        .fetchOptional()
        .ifPresent(row -> new Totals(sql).add(read(row)));
    return sql.update(RUN)
        .set(RUN.CANCEL_REQUESTED, true)
        .where(RUN.ID.eq(id), RUN.FINISHED_AT.isNull())
        .execute();
  }

  /** The connections that have a run to start or resume, longest waiting first. */
  List<String> waitingConnections() {
    return store
        .sql()
        .select(RUN.CONNECTION_ID)
        .from(RUN)
        .where(RUN.FINISHED_AT.isNull())
        .orderBy(RUN.ID)
        .fetch(RUN.CONNECTION_ID)
        .stream()
        .distinct()
        .toList();
  }

  private Optional<String> repeated(DSLContext sql, Trigger trigger) {
    return trigger
        .idempotencyKey()
        .flatMap(
            key ->
                sql.select(RUN_REQUEST.RUN_ID)
                    .from(RUN_REQUEST)
                    .where(RUN_REQUEST.CONNECTION_ID.eq(trigger.connection()))
                    .and(RUN_REQUEST.IDEMPOTENCY_KEY.eq(key))
                    .fetchOptional(RUN_REQUEST.RUN_ID));
  }

  private String add(DSLContext sql, Trigger trigger, String source, Optional<String> owner) {
    boolean shares = owner.isEmpty() && trigger.approves().isEmpty();
    String id =
        (shares ? join(sql, trigger) : Optional.<String>empty())
            .orElseGet(() -> insert(sql, trigger, source, owner));
    trigger
        .idempotencyKey()
        .ifPresent(
            key ->
                sql.insertInto(RUN_REQUEST).values(trigger.connection(), key, id, false).execute());
    return id;
  }

  private Optional<String> join(DSLContext sql, Trigger trigger) {
    boolean baseline = trigger.scope() == Scope.BASELINE;
    Optional<RunRecord> waiting =
        sql.selectFrom(RUN)
            .where(RUN.CONNECTION_ID.eq(trigger.connection()), RUN.FINISHED_AT.isNull())
            .orderBy(RUN.ID.desc())
            .limit(1)
            .fetchOptional()
            .filter(run -> run.getStartedAt() == null && run.getOwner() == null)
            .filter(run -> run.getScope().equals(Records.word(Scope.BASELINE)) == baseline);
    if (waiting.isPresent() && trigger.scope() == Scope.FULL) {
      sql.update(RUN)
          .set(RUN.SCOPE, Records.word(Scope.FULL))
          .where(RUN.ID.eq(waiting.get().getId()))
          .execute();
    }
    if (waiting.isPresent() && trigger.idempotencyKey().isEmpty() && !waiting.get().getPinned()) {
      sql.update(RUN).set(RUN.PINNED, true).where(RUN.ID.eq(waiting.get().getId())).execute();
    }
    return waiting.map(RunRecord::getId);
  }

  private String insert(DSLContext sql, Trigger trigger, String source, Optional<String> owner) {
    Instant now = clock.instant();
    String id =
        RunIds.next(now, sql.select(DSL.max(RUN.ID)).from(RUN).fetchOptional(DSL.max(RUN.ID)));
    sql.insertInto(RUN)
        .set(RUN.ID, id)
        .set(RUN.CONNECTION_ID, trigger.connection())
        .set(RUN.STATUS, Records.word(Status.QUEUED))
        .set(RUN.SOURCE_ID, source)
        .set(RUN.TRIGGER_KIND, trigger.kind())
        .set(RUN.TRIGGERED_BY, trigger.triggeredBy())
        .set(RUN.SCOPE, Records.word(trigger.scope()))
        .set(RUN.APPROVES, trigger.approves().orElse(null))
        .set(RUN.OWNER, owner.orElse(null))
        .set(RUN.SEEN_AT, store.now().toEpochMilli())
        .set(RUN.CANCEL_REQUESTED, false)
        .set(RUN.PINNED, trigger.idempotencyKey().isEmpty())
        .set(RUN.QUEUED_AT, now.toEpochMilli())
        .set(RUN.OPERATIONS, 0L)
        .set(RUN.SUCCEEDED, 0L)
        .set(RUN.PROGRESS, Records.write(Progress.queued(now)))
        .execute();
    return id;
  }

  static Progress progress(RunRecord row) {
    return Records.read(row.getProgress(), Progress.class);
  }

  private Run read(RunRecord row) {
    return read(row, store.now());
  }

  static Run read(RunRecord row, Instant now) {
    Progress progress = progress(row);
    Status status = Records.constant(row.getStatus(), Status.class);
    boolean orphaned = Claim.orphaned(row, now);
    if (!status.ended() && status != Status.QUEUED && orphaned) {
      status = Status.INTERRUPTED;
    }
    return new Run(
        row.getId(),
        row.getConnectionId(),
        row.getSourceId(),
        status,
        row.getTriggerKind(),
        row.getTriggeredBy(),
        Records.constant(row.getScope(), Scope.class),
        Optional.ofNullable(row.getApproves()),
        Instant.ofEpochMilli(row.getQueuedAt()),
        Optional.ofNullable(row.getStartedAt()).map(Instant::ofEpochMilli),
        Optional.ofNullable(row.getFinishedAt()).map(Instant::ofEpochMilli),
        Optional.ofNullable(row.getError()),
        progress.phases(),
        progress.counts(),
        progress.held(),
        progress.passed(status),
        progress.notes(),
        progress.secondsLeft().filter(seconds -> !orphaned && row.getFinishedAt() == null));
  }
}
