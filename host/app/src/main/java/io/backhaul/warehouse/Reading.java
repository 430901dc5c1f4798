package io.backhaul.warehouse;

import static org.jooq.impl.DSL.selectOne;

import io.backhaul.definition.ConnectionDefinition;
import io.backhaul.definition.Mode;
import io.backhaul.definition.Pipeline;
import io.backhaul.spi.source.Relation;
import io.backhaul.sync.Scope;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.jooq.Table;

/**
 * One reading of a model, compared with the state. It writes only temporary tables, in a
 * transaction where DDL can be in one: a run goes on to record it, and a dry run rolls it back.
 */
final class Reading {
  final Optional<RecordedRun> last;
  final Binding binding;
  final Changes changes;

  private final ConnectionDefinition connection;
  private final Optional<Instant> checkpoint;
  private final Instant scannedAt;
  private final Instant now;

  Reading(
      Warehouse warehouse,
      Pipeline pipeline,
      Scope scope,
      boolean hasSchema,
      Optional<String> approves,
      Instant now) {
    connection = pipeline.connection();
    this.now = now;
    Relation relation = warehouse.call(() -> warehouse.session().begin(connection.model()));
    last = hasSchema ? RecordedRun.last(warehouse, connection.id()) : Optional.empty();
    Optional<RecordedRun> latest =
        last.isEmpty() && hasSchema ? RecordedRun.latest(warehouse, connection.id()) : last;
    binding = new Binding(pipeline, relation, last, latest.map(RecordedRun::state));
    Optional<State> before = last.map(RecordedRun::state);
    Optional<State> resumable =
        before.filter(state -> scope == Scope.NORMAL && current(state, now));
    Optional<Instant> from =
        resumable
            .flatMap(State::checkpoint)
            .flatMap(it -> connection.cursor().map(cursor -> it.minus(cursor.lookback())));
    ModelRows model = new ModelRows(warehouse, binding, from);
    // Past one copy of a repeated key, the next run would take the other for valid.
    Optional<Instant> limit = model.oldestRepeat();
    checkpoint =
        Stream.of(model.newestCursor(), resumable.flatMap(State::checkpoint))
            .flatMap(Optional::stream)
            .max(Comparator.naturalOrder())
            .map(newest -> limit.filter(newest::isAfter).orElse(newest))
            .filter(it -> it.isAfter(Instant.EPOCH));
    scannedAt = from.isPresent() ? before.orElseThrow().scannedAt() : now;

    Rules rules = Rules.of(pipeline, scope);
    if (last.isEmpty()
        && (rules.inserts() || rules.baseline())
        && warehouse.count(selectOne().from(model.judged()).where(model.invalid())) == 0) {
      changes = new FirstLoad(warehouse, binding, model, rules.baseline());
      return;
    }
    Comparison comparison = new Comparison(warehouse, binding, model, last, from.isPresent());
    Optional<RecordedRun> approved = approves.flatMap(id -> RecordedRun.byId(warehouse, id));
    Facts facts = new Facts(warehouse, comparison, rules, last, approved);
    Table<?> decisions =
        warehouse.scratch().fill("decisions", new Debts(rules, comparison).decide(facts)).table();
    Tally tally = new Tally(warehouse, binding, rules, before, comparison, model.count, decisions);
    changes = new Increment(warehouse, binding, last, comparison, decisions, tally);
  }

  /** The state that recording these changes leaves. */
  State next(Changes.Growth growth) {
    Optional<State> before = last.map(RecordedRun::state);
    long live = before.map(State::liveRows).orElse(0L);
    long dead = before.filter(it -> !it.needsReclaiming()).map(State::deadRows).orElse(0L);
    return new State(
        binding.identity,
        binding.pinnedModel,
        connection.digest(),
        binding.layout,
        live + growth.added() - growth.ended(),
        before.map(State::owedRows).orElse(0L) + growth.owed(),
        dead + growth.ended(),
        changes.nullKeys(),
        checkpoint,
        scannedAt,
        before
            .filter(it -> changes.inheritsDoubt())
            .flatMap(State::unconfirmedSince)
            .or(() -> Optional.of(now)),
        Optional.of(connection.mode() == Mode.MIRROR));
  }

  /** Whether the checkpoint still serves: nothing was edited, and no full scan is due. */
  private boolean current(State state, Instant now) {
    return state.definition().equals(connection.digest())
        && state.layout().sendsTheSameAs(binding.layout)
        && connection
            .cursor()
            .filter(cursor -> state.scannedAt().plus(cursor.reconcileEvery()).isAfter(now))
            .isPresent();
  }
}
