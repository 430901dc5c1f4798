package io.backhaul.warehouse;

import static io.backhaul.spi.destination.Operation.DELETE;
import static io.backhaul.spi.destination.Operation.INSERT;
import static io.backhaul.spi.destination.Operation.UPDATE;
import static io.backhaul.warehouse.Columns.OPERATION;
import static io.backhaul.warehouse.Columns.code;
import static io.backhaul.warehouse.Debts.ACTION;
import static io.backhaul.warehouse.Debts.NEWS;

import io.backhaul.spi.destination.Operation;
import io.backhaul.warehouse.Debts.Action;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jooq.Condition;
import org.jooq.Table;
import org.jooq.impl.DSL;

/** Counts a run's decisions, and lets the guard settle its new deletes. */
final class Tally {
  private record Group(
      Action action, Operation operation, boolean news, boolean doubtful, long rows) {
    boolean logged() {
      return action != Action.WAIT && action != Action.DROP;
    }
  }

  /**
   * Deletes go first, to free whatever the new rows need. With a match value they go last, so that
   * a row whose value changed loses its old record only once it has a new one.
   */
  final List<Operation> order;

  final Diff diff;
  private final List<Group> groups;
  private final Action guarded;

  Tally(
      Warehouse warehouse,
      Binding binding,
      Rules rules,
      Optional<State> before,
      Comparison comparison,
      long queried,
      Table<?> decisions) {
    groups =
        warehouse
            .sql()
            .select(ACTION, OPERATION, NEWS, Debts.DOUBTFUL, DSL.count())
            .from(decisions)
            .groupBy(ACTION, OPERATION, NEWS, Debts.DOUBTFUL)
            .fetch(
                row ->
                    new Group(
                        Columns.constant(Action.class, row.value1()),
                        Columns.constant(Operation.class, row.value2()),
                        row.value3(),
                        row.value4(),
                        row.value5()));
    Optional<String> hold =
        rules.hold(
            sum(group -> group.action() == Action.GUARD),
            before.map(State::liveRows).orElse(0L),
            queried,
            comparison.nullKeys - before.map(State::nullKeys).orElse(0L));
    guarded = hold.isPresent() ? Action.HOLD : Action.SEND;
    boolean matched = binding.match.isPresent();
    order = matched ? List.of(INSERT, UPDATE, DELETE) : List.of(DELETE, INSERT, UPDATE);
    diff =
        new Diff(
            queried,
            comparison.added,
            comparison.changed,
            comparison.invalid,
            sum(group -> group.logged() && group.news() && group.operation() == DELETE),
            sum(group -> group.logged() && !group.news()),
            sum(group -> group.action() == Action.SKIP || group.action() == Action.SETTLE),
            sum(group -> settled(group) == Action.HOLD),
            waves(),
            false,
            matched,
            hold,
            binding.notes);
  }

  boolean doubtful() {
    return groups.stream().anyMatch(Group::doubtful);
  }

  boolean isEmpty() {
    return groups.isEmpty();
  }

  /** The decisions that come to this action, now that the guard has spoken. */
  Condition is(Action action) {
    return action == guarded
        ? ACTION.in(code(action), code(Action.GUARD))
        : ACTION.eq(code(action));
  }

  private List<Diff.Wave> waves() {
    List<Diff.Wave> waves = new ArrayList<>();
    int first = 0;
    for (Operation operation : order) {
      int count =
          Math.toIntExact(sum(it -> settled(it) == Action.SEND && it.operation() == operation));
      if (count > 0) {
        waves.add(new Diff.Wave(operation, first, count));
        first += count;
      }
    }
    return waves;
  }

  private Action settled(Group group) {
    return group.action() == Action.GUARD ? guarded : group.action();
  }

  private long sum(Predicate<Group> which) {
    return groups.stream().filter(which).mapToLong(Group::rows).sum();
  }
}
