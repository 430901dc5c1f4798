package io.backhaul.explain;

import io.backhaul.definition.Definitions;
import io.backhaul.definition.Pipeline;
import io.backhaul.run.ErrorGroup;
import io.backhaul.run.Exchanges;
import io.backhaul.run.RefusedException;
import io.backhaul.run.Run;
import io.backhaul.run.Runs;
import io.backhaul.spi.SyncException;
import io.backhaul.store.Store;
import io.backhaul.sync.Exchange;
import io.backhaul.sync.OwedRow;
import io.backhaul.sync.RowStatus;
import io.backhaul.warehouse.LiveRows;
import io.backhaul.warehouse.Pruning;
import io.backhaul.warehouse.RecordedRun;
import io.backhaul.warehouse.RunLog;
import io.backhaul.warehouse.Versions;
import io.backhaul.warehouse.Warehouse;
import jakarta.json.JsonObject;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Looks into runs. A breakdown comes from the store alone; the rest asks the warehouse. */
public final class Explanations {
  /** Values larger than this are left out of lists. */
  private static final int LISTED_BYTES = 16 << 10;

  private final Definitions definitions;
  private final Store store;
  private final Runs runs;
  private final Clock clock;

  public Explanations(Definitions definitions, Store store, Runs runs, Clock clock) {
    this.definitions = definitions;
    this.store = store;
    this.runs = runs;
    this.clock = clock;
  }

  public Breakdown breakdown(Run run, boolean dataAccess) {
    ErrorGroup.All errors = runs.errors(run.id());
    return Breakdown.of(
        errors.groups(),
        dataAccess ? withheld(errors) : Optional.of(Withheld.noDataAccess(run.source())));
  }

  public List<RowSummary> rows(Run run, RunLog.Filter filter, int most) {
    try (Warehouse session = open(run.connection())) {
      Optional<RecordedRun> recorded =
          recorded(
              session,
              run,
              filter.failuresOnly()
                  ? it -> failuresKept(runs.errors(run.id()))
                  : RecordedRun::hasOperations);
      if (recorded.isEmpty()) {
        return List.of();
      }
      List<RunLog.Entry> entries = new RunLog(session, recorded.get()).find(filter, most);
      Map<Long, JsonObject> values = Versions.of(session, recorded.get(), entries, LISTED_BYTES);
      return entries.stream().map(entry -> RowSummary.of(entry, values)).toList();
    }
  }

  /**
   * The operation at a position, or else the key's. Of several, that is the one that failed.
   *
   * @param live whether to read the source row, which takes as long as the model's query
   */
  public RowDetail row(Run run, Optional<String> key, Optional<Integer> position, boolean live) {
    Pipeline pipeline = definitions.pipeline(run.connection());
    try (Warehouse session = Warehouse.open(pipeline.source().warehouse())) {
      ErrorGroup.All errors = runs.errors(run.id());
      RecordedRun recorded =
          recorded(session, run, it -> failuresKept(errors)).orElseThrow(() -> noSuchRow(run));
      RunLog log = new RunLog(session, recorded);

      RunLog.Entry entry =
          Stream.of(
                  Optional.of(RowStatus.REJECTED),
                  Optional.of(RowStatus.INVALID),
                  Optional.<RowStatus>empty())
              .map(status -> new RunLog.Filter(status, key, Optional.empty(), position.orElse(0)))
              .flatMap(filter -> log.find(filter, 1).stream())
              .filter(it -> position.map(wanted -> wanted == it.position()).orElse(true))
              .findFirst()
              .orElseThrow(() -> noSuchRow(run));
      RowSummary row =
          RowSummary.of(entry, Versions.of(session, recorded, List.of(entry), OwedRow.MAX_BYTES));
      List<Exchange> exchanges =
          expired(run, Pruning.VALUES_KEPT)
              ? List.of()
              : new Exchanges(store, clock, run.id()).carrying(entry.position());
      List<RowDetail.Sent> sent = exchanges.stream().map(RowDetail.Sent::of).toList();
      int last = exchanges.size() - 1;
      List<String> batch =
          new ArrayList<>(last < 0 ? List.of() : log.keys(exchanges.get(last).rows()));
      entry.key().ifPresent(batch::remove);
      SourceRow source =
          live
              ? sourceRow(session, pipeline, recorded, entry.key())
              : SourceRow.none("It was not asked for.");
      return new RowDetail(
          row,
          sent.stream().skip(Math.max(0, last)).findFirst(),
          sent.subList(0, Math.max(0, last)),
          batch,
          source.row(),
          new RowDetail.Notes(
              Optional.of("A run's values are kept for seven days.")
                  .filter(it -> row.row().isEmpty()),
              exchangeNote(run, errors, row, exchanges),
              source.note()));
    }
  }

  /** Newest first, since the connection's last reset. */
  public List<KeyEvent> history(String connection, String key, Optional<Long> cursor, int most) {
    try (Warehouse session = open(connection)) {
      Optional<RecordedRun> last = RunLog.last(session, connection);
      if (last.isEmpty()) {
        return List.of();
      }
      // One more, for the oldest to be compared with.
      List<RunLog.Event> events = new RunLog(session, last.get()).history(key, cursor, most + 1);
      Map<Long, JsonObject> values =
          Versions.of(
              session, last.get(), events.stream().map(RunLog.Event::entry).toList(), LISTED_BYTES);
      List<KeyEvent> history = new ArrayList<>();
      for (int at = 0; at < Math.min(most, events.size()); at++) {
        RunLog.Event event = events.get(at);
        RowSummary row = RowSummary.of(event.entry(), values);
        Optional<JsonObject> before =
            events.stream().skip(at + 1L).findFirst().map(it -> values.get(it.entry().version()));
        history.add(
            new KeyEvent(
                event.runId(),
                event.startedAt(),
                row.position(),
                row.result(),
                before.flatMap(old -> row.row().map(now -> KeyEvent.changes(old, now))),
                row.row(),
                Long.toString(event.entry().id())));
      }
      return history;
    }
  }

  private record SourceRow(Optional<JsonObject> row, Optional<String> note) {
    static SourceRow none(String why) {
      return new SourceRow(Optional.empty(), Optional.of(why));
    }
  }

  /** What was recorded is still worth showing when the model cannot be read. */
  private static SourceRow sourceRow(
      Warehouse session, Pipeline pipeline, RecordedRun run, Optional<String> key) {
    if (key.isEmpty()) {
      return SourceRow.none("A row with no key cannot be looked up.");
    }
    try {
      List<JsonObject> rows =
          LiveRows.withKey(session, pipeline.connection().model(), run, key.get(), 2).rows();
      return rows.isEmpty()
          ? SourceRow.none("The model has no row with this key now.")
          : new SourceRow(
              Optional.of(rows.get(0)),
              Optional.of("Several rows have this key, and this is one of them.")
                  .filter(it -> rows.size() > 1));
    } catch (SyncException e) {
      return SourceRow.none(String.valueOf(e.getMessage()));
    }
  }

  private Optional<String> exchangeNote(
      Run run, ErrorGroup.All errors, RowSummary row, List<Exchange> exchanges) {
    if (!exchanges.isEmpty()) {
      Exchange last = exchanges.get(exchanges.size() - 1);
      boolean whole =
          last.request().body().isPresent()
              && last.response().map(it -> it.body().isPresent()).orElse(true);
      return Optional.of("The body was not kept: this run had used up its budget for bodies.")
          .filter(it -> !whole);
    }
    boolean sent =
        row.result().status() == RowStatus.SUCCEEDED || row.result().errorCode().isPresent();
    if (!sent) {
      return Optional.of("No request carried this row.");
    } else if (!errors.retained()) {
      return Optional.of(Withheld.settingOff().message());
    }
    return Optional.of(
        expired(run, Pruning.VALUES_KEPT)
            ? "Exchanges are kept for seven days."
            : "The exchange was not kept: it was past the budget for exchanges.");
  }

  /** Empty if the run has no rows, as when it failed before its diff. */
  private static Optional<RecordedRun> recorded(
      Warehouse session, Run run, Predicate<RecordedRun> kept) {
    Optional<RecordedRun> recorded = RecordedRun.find(session, run.id());
    if (recorded.filter(kept).isEmpty() && run.counts().logged() > 0) {
      throw new RefusedException(
          RefusedException.Why.GONE,
          "The rows of run %s are past their retention, so only its counts remain."
              .formatted(run.id()));
    }
    return recorded;
  }

  private static boolean failuresKept(ErrorGroup.All errors) {
    return !withheld(errors).equals(Optional.of(Withheld.retentionPassed()));
  }

  private static Optional<Withheld> withheld(ErrorGroup.All errors) {
    if (!errors.retained()) {
      return Optional.of(Withheld.settingOff());
    }
    boolean forgotten = errors.groups().stream().anyMatch(group -> group.causes().isEmpty());
    return forgotten ? Optional.of(Withheld.retentionPassed()) : Optional.empty();
  }

  private boolean expired(Run run, Duration kept) {
    return run.finishedAt().filter(end -> end.plus(kept).isBefore(clock.instant())).isPresent();
  }

  private Warehouse open(String connection) {
    return Warehouse.open(definitions.pipeline(connection).source().warehouse());
  }

  private static RefusedException noSuchRow(Run run) {
    return new RefusedException(
        RefusedException.Why.UNKNOWN,
        "Run %s has no operation on that row. An unchanged row has none: the key's history shows when it was last sent."
            .formatted(run.id()));
  }
}
