package io.backhaul.histories;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.backhaul.acceptance.Rig;
import io.backhaul.definition.Kind;
import io.backhaul.fakes.hubspot.FakeHubSpot;
import io.backhaul.fakes.salesforce.FakeSalesforce;
import io.backhaul.run.Runner;
import io.backhaul.spi.Json;
import java.io.IOException;
import java.util.EnumMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.LongFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;

/**
 * The promise: whatever fails and whenever, one later healthy run makes the destination equal the
 * model. Run more with -Dhistories=5000, and others with -Dhistories.from=SEED.
 */
class HistoriesTest {
  private static final int HISTORIES = Integer.getInteger("histories", 200);
  private static final int FIRST_SEED = Integer.getInteger("histories.from", 0);

  /** It reports each of the simulated crashes. */
  private static final Logger RUNNER_LOG = (Logger) LoggerFactory.getLogger(Runner.class);

  private final Map<History.Fault, Integer> struck = new EnumMap<>(History.Fault.class);
  private Rig rig;
  private Link link;
  private Worker worker;

  @BeforeEach
  void open() throws IOException {
    RUNNER_LOG.setLevel(Level.ERROR);
    rig = new Rig().withCustomers(0);
    link = new Link(rig.db.port());
    worker = worker(rig, link);
  }

  @AfterEach
  void close() throws IOException {
    worker.close();
    link.close();
    rig.close();
    RUNNER_LOG.setLevel(null);
  }

  @Test
  void oneHealthyRunMakesTheDestinationEqualTheModelAfterAnyHistory() {
    play(FIRST_SEED, HISTORIES);

    System.out.println(HISTORIES + " histories, in which these faults struck: " + struck);
    assertThat(struck.keySet()).hasSize(History.Fault.values().length - 1);
  }

  @Test
  void hubSpotEndsEqualToTheModelAndKeepsTheRecordsThatItHadBefore() {
    try (FakeHubSpot hubSpot = new FakeHubSpot()) {
      play(FIRST_SEED, HISTORIES / 8, seed -> new HubSpotService(hubSpot, seed));
    }
  }

  @Test
  void salesforceEndsEqualToTheModelAndKeepsTheRecordsThatItHadBefore() {
    try (FakeSalesforce org = new FakeSalesforce()) {
      play(FIRST_SEED, HISTORIES / 8, seed -> new SalesforceService(org, seed));
    }
  }

  /** Each case breaks one of the engine's rules, by a trigger on the table that holds it. */
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          a failure pays its debt | sync_outcome | if new.outcome = 'rejected' then new.outcome = 'succeeded'; end if
          a lost reply proves that nothing landed | sync_outcome | new.landed = false
          a crash proves that nothing landed | sync_run | new.uncertain = false
          """)
  void theHistoriesCatchABrokenEngine(String rule, String table, String sabotage) {
    play(0, 1);
    rig.db.execute(
        """
        create function sabotage() returns trigger language plpgsql as $$ begin %s; return new; end $$;
        create trigger sabotage before insert or update on _backhaul.%s
        for each row execute function sabotage()"""
            .formatted(sabotage, table));

    assertThatThrownBy(() -> play(1, 300))
        .as(rule)
        .isInstanceOf(AssertionError.class)
        .cause()
        .isInstanceOf(AssertionError.class);
  }

  static Worker worker(Rig rig, Link link) {
    Worker worker = new Worker(rig, UUID.randomUUID().toString());
    worker.definitions.put(
        Kind.SOURCE,
        "warehouse",
        Json.object()
            .add("type", "postgres")
            .add("host", "127.0.0.1")
            .add("port", link.port())
            .add("database", rig.db.name())
            .add("user", "postgres")
            .add("ssl_mode", "disable")
            .build());
    return worker;
  }

  private void play(int firstSeed, int count) {
    play(firstSeed, count, seed -> new StrictApi(rig.api, seed));
  }

  private void play(int firstSeed, int count, LongFunction<Service> service) {
    for (int seed = firstSeed; seed < firstSeed + count; seed++) {
      worker =
          new History(
                  rig,
                  link,
                  worker,
                  service.apply(seed),
                  seed,
                  it -> struck.merge(it, 1, Integer::sum))
              .play();
    }
  }
}
