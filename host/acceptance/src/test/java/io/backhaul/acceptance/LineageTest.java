package io.backhaul.acceptance;

import static io.backhaul.acceptance.Rig.ID;
import static io.backhaul.acceptance.Rig.TABLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.definition.Pipeline;
import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.Operation;
import io.backhaul.spi.destination.Outcome;
import io.backhaul.spi.destination.Outcomes;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.RunContext;
import io.backhaul.spi.destination.Target;
import io.backhaul.sync.OutcomeGroup;
import io.backhaul.sync.OwedRow;
import io.backhaul.sync.Receipt;
import io.backhaul.sync.Scope;
import io.backhaul.threads.Stop;
import io.backhaul.warehouse.Fence;
import io.backhaul.warehouse.Ledger;
import io.backhaul.warehouse.RecordedRun;
import io.backhaul.warehouse.RunRows;
import io.backhaul.warehouse.Warehouse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the warehouse tells a target that tracks records. */
class LineageTest extends Scenario {
  private int runs;

  @BeforeEach
  void createTwoRecords() {
    sql(
        """
        create table customers (id int, email text, plan text);
        insert into customers values (1, 'a"', 'free'), (2, ' B', 'free')""");
    rig.define(TABLE + BATCHES + "mode: mirror\n");
    assertThat(confirm(row -> new Outcome.Tracked(Optional.of("id" + row.key()), false)))
        .containsExactly("insert 1 [] []", "insert 2 [] []");
  }

  @Test
  void aChangedMatchValueIsOneUpdateAndTheRecordStaysOurs() {
    sql("update customers set email = 'z' where id = 1");
    assertThat(confirm(this::same)).containsExactly("update 1 [a\"] [id1] since 2");
    assertThat(confirm(this::same)).isEmpty();

    sql("update customers set id = 9 where id = 1");
    assertThat(confirm(this::same)).containsExactly("update 9 [] [id1]");

    sql("delete from customers where id = 9");
    assertThat(confirm(this::same)).containsExactly("delete 9 [] [id1]");
    assertThat(rows("select primary_key, record, remote_id from _backhaul.created_customers_r1"))
        .containsExactly("2|b|id2");
  }

  @Test
  void unconfirmedMovesAddUpAndKeepTheirFirstTime() {
    sql("update customers set email = 'y' where id = 1");
    confirm(null);
    sql("update customers set email = 'z' where id = 1");
    assertThat(confirm(null)).containsExactly("update 1 [a\", y] [id1] since 2");

    sql("delete from customers where id = 1");
    assertThat(confirm(this::same)).hasSize(3).containsOnly("delete 1 [] [id1] since 2");
  }

  @Test
  void aFormerRecordThatRemainsIsDeletedByTheNextRun() {
    sql("update customers set email = 'z' where id = 1");
    confirm(row -> new Outcome.Tracked(Optional.empty(), true));

    assertThat(confirm(this::same)).containsExactly("delete 1 [] [id1] since 2");
  }

  @Test
  void letterCaseNeitherMovesARecordNorTellsTwoApart() {
    sql("update customers set email = 'b' where id = 2");
    assertThat(confirm(this::same)).containsExactly("update 2 [] [id2]");

    sql("insert into customers values (3, e'\\tB \\r\\n', 'pro')");
    assertThat(confirm(this::same)).isEmpty();
    assertThat(rows("select distinct error_reason from _backhaul.rej_customers"))
        .containsExactly("2 rows have this match value, letter case aside, so none is sent.");
  }

  private Outcome.Tracked same(Change row) {
    return new Outcome.Tracked(row.lineage().createdIds().stream().findAny(), false);
  }

  /** A run whose clock shows its number. Without answers, its worker dies. */
  private List<String> confirm(Function<Change, Outcome.Tracked> answers) {
    Pipeline pipeline = rig.host().definitions().pipeline(ID).with(new Tracking());
    Instant now = Instant.ofEpochSecond(++runs);
    try (Fence fence = Fence.tryTake(pipeline.source().warehouse(), ID).orElseThrow();
        Warehouse session = fence.open()) {
      Ledger ledger = new Ledger(session, fence);
      ledger.takeOver(new Stop());
      RecordedRun run =
          ledger.diff(
              pipeline, new Ledger.Order("r" + runs, Scope.NORMAL, Optional.empty(), now), now);
      List<OwedRow> sent = new ArrayList<>();
      run.diff()
          .waves()
          .forEach(it -> new RunRows(session, run).toSend(it, (row, unfit) -> sent.add(row)));
      if (answers != null) {
        List<Receipt> receipts =
            sent.stream().flatMap(row -> row.receipt(answers.apply(row)).stream()).toList();
        var group = new OutcomeGroup(List.of(), List.of(), Optional.of(receipts), Optional.empty());
        ledger.close(run, new Ledger.Journaled(1, sent.size(), it -> group), false, now);
      }
      return sent.stream().map(LineageTest::describe).toList();
    }
  }

  private static String describe(Change row) {
    return "%s %s %s %s%s"
        .formatted(
            row.operation().word(),
            row.key(),
            row.lineage().formerValues(),
            new TreeSet<>(row.lineage().createdIds()),
            row.lineage().unconfirmedSince().map(it -> " since " + it.getEpochSecond()).orElse(""));
  }

  private static final class Tracking implements Target {
    @Override
    public Map<String, String> identity() {
      return Map.of();
    }

    @Override
    public Set<Operation> operations() {
      return Set.of(Operation.values());
    }

    @Override
    public int batchRows() {
      return 10;
    }

    @Override
    public Optional<String> matchOn() {
      return Optional.of("email");
    }

    @Override
    public boolean ignoresCase() {
      return true;
    }

    @Override
    public boolean tracksRecords() {
      return true;
    }

    @Override
    public List<Request> preview(List<Change> batch, RunContext run) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Outcomes write(List<Change> batch, Http http, RunContext run) {
      throw new UnsupportedOperationException();
    }
  }
}
