package io.backhaul.testkit;

import static io.backhaul.spi.destination.Operation.DELETE;
import static io.backhaul.spi.destination.Operation.INSERT;
import static io.backhaul.spi.destination.Operation.UPDATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.backhaul.spi.Json;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.DestinationType;
import io.backhaul.spi.destination.Operation;
import io.backhaul.spi.destination.Outcome;
import io.backhaul.spi.destination.Target;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * What the host relies on in a destination. Extend it, and point {@link #settings} at a stateful
 * fake that is empty when each test starts, such as {@link FakeService}. The suite plays the host,
 * and brings about outages and lost answers itself.
 */
@Timeout(120)
public abstract class DestinationContract {
  /** What a service may be unable to do. */
  public enum Capability {
    /** It is reached through the client that the host lends. */
    HTTP,
    /** It takes a key with punctuation or letters of any script. */
    ANY_KEY,
    /** It keeps any text as it is, with outer spaces and line breaks. */
    ANY_TEXT,
    /** It keeps more digits than a double has. */
    EXACT_NUMBERS,
    /** It keeps an object, with arrays in it, in the text field. */
    NESTED_VALUES,
    /** It refuses some rows. */
    REFUSALS
  }

  /** The fields of the suite's rows. The key field holds the row's key, as text. */
  public record Fields(String key, String text, String number) {}

  private int serial;

  protected abstract DestinationType type();

  /** The destination's settings, as a JSON object. */
  protected abstract String settings();

  /** A connection's target, as a JSON object. */
  protected abstract String target();

  /** The records that the fake holds now. A value may be text, and a null may be left out. */
  protected abstract List<JsonObject> records();

  /** Gives a row with the same key that the fake will refuse. It may set the fake up to do so. */
  protected JsonObject refused(JsonObject row) {
    return with(row, fields().text(), text(FakeService.REFUSED));
  }

  protected Fields fields() {
    return new Fields("id", "name", "amount");
  }

  /** Tests that need more are skipped, as are those of an operation that the target lacks. */
  protected boolean supports(Capability capability) {
    return true;
  }

  @Test
  void theTargetDescribesItselfTheSameWayEachTime() {
    Target target = host().target;
    assertThat(type().name()).matches("[a-z][a-z0-9_-]*");
    assertThat(target.identity()).isNotEmpty().isEqualTo(host().target.identity());
    assertThat(target.operations()).contains(INSERT);
    assertThat(target.batchRows()).isPositive();
    assertThat(target.batchBytes()).isPositive();
    if (target.tracksRecords()) {
      assertThat(target.matchOn()).isPresent();
    }
  }

  @Test
  void checksAndPreviewsChangeNothing() {
    StandInHost host = host();
    assertThat(host.check()).isNotBlank();
    var requests = host.preview(rows(1));
    if (supports(Capability.HTTP)) {
      assertThat(requests).isNotEmpty();
    }
    assertThat(records()).isEmpty();
  }

  @Test
  void everyRowOfSeveralBatchesArrivesAndIsConfirmed() {
    StandInHost host = host();
    List<JsonObject> rows = rows(Math.min(host.target.batchRows(), 1000) + 2);
    deliver(host, INSERT, rows);
    assertHolds(rows);
  }

  @Test
  void everyRowOfALargeBatchArrivesAndIsConfirmed() {
    StandInHost host = host();
    assumeTrue(host.target.largeBatches().isPresent());
    List<JsonObject> rows = rows(host.target.largeBatches().orElseThrow().above() + 1);
    assertThat(host.sendLarge(INSERT, rows)).allMatch(StandInHost::confirms, "is confirmed");
    assertHolds(rows);
  }

  @Test
  void anUpdateChangesItsOwnRecordAndANullClearsAField() {
    StandInHost host = host(UPDATE);
    List<JsonObject> rows = rows(3);
    deliver(host, INSERT, rows);
    JsonObject renamed = with(rows.get(0), fields().text(), text("Renamed"));
    JsonObject cleared = with(rows.get(1), fields().text(), JsonValue.NULL);
    deliver(host, UPDATE, List.of(renamed, cleared));
    assertHolds(List.of(renamed, cleared, rows.get(2)));
  }

  @Test
  void numbersKeepEveryDigit() {
    assumeTrue(supports(Capability.EXACT_NUMBERS));
    Stream<String> numbers = Stream.of("9007199254740993", "-0.12345678901234567891", "0.00000001");
    assertCarried(fields().number(), numbers.map(Json::parse), true);
  }

  @Test
  void nestedValuesStayNested() {
    assumeTrue(supports(Capability.NESTED_VALUES));
    assertCarried(fields().text(), Stream.of(Json.parse("{\"a\":[1,null,{\"b\":true}]}")), true);
  }

  @Test
  void textStaysData() {
    Stream<String> texts =
        Stream.of(
            "\",\"x\":\"y", "a\\b'c", "a,b;c&d=e", "{{ key }} ${x} %s", "<b>Zoë 名 😀", "null");
    Stream<String> loose = Stream.of(" two\r\nlines\t").filter(it -> supports(Capability.ANY_TEXT));
    assertCarried(
        fields().text(),
        Stream.concat(texts, loose).map(DestinationContract::text),
        supports(Capability.ANY_TEXT));
  }

  @Test
  void keysStayData() {
    Stream<String> keys =
        Stream.of("a/b?c=d#e", "50%25 + 1", "[\"7\",\"x\"]", "x' or 'a'='a", "a\\", "zoë名");
    assertCarried(
        fields().key(), keys.map(DestinationContract::text), supports(Capability.ANY_KEY));
  }

  @Test
  void aDeleteRemovesOnlyItsRecordAndCanBeRepeated() {
    StandInHost host = host(DELETE);
    List<JsonObject> rows = rows(3);
    deliver(host, INSERT, rows);
    for (int time = 0; time < 2; time++) {
      deliver(host, DELETE, rows.subList(0, 2));
      assertHolds(rows.subList(2, 3));
    }
  }

  @Test
  void aRepeatedInsertLeavesOneRecordWithTheNewerValues() {
    StandInHost host = host(UPDATE);
    JsonObject row = rows(1).get(0);
    deliver(host, INSERT, List.of(row));
    List<JsonObject> newer = List.of(with(row, fields().text(), text("Newer")));
    deliver(host, INSERT, newer);
    assertHolds(newer);
  }

  @Test
  void aRefusedRowIsRejectedWithAReasonAndCostsNoOtherRow() {
    assumeTrue(supports(Capability.REFUSALS));
    List<JsonObject> good = rows(4);
    List<JsonObject> rows = new ArrayList<>(good);
    rows.add(1, refused(rows(1).get(0)));
    List<Outcome> outcomes = new ArrayList<>(host().send(INSERT, rows));
    assertThat(outcomes.remove(1))
        .isInstanceOfSatisfying(Outcome.Rejected.class, it -> assertThat(it.reason()).isNotBlank());
    assertThat(outcomes).allMatch(StandInHost::confirms, "is confirmed");
    assertHolds(good);
  }

  @Test
  void aBusyServiceDefersRowsForAsLongAsItAsks() {
    assumeTrue(supports(Capability.HTTP));
    assertThat(host().attempt(INSERT, rows(2), Outage.BUSY, 0).outcomes())
        .allSatisfy(
            outcome ->
                assertThat(outcome)
                    .isInstanceOfSatisfying(
                        Outcome.Deferred.class,
                        it -> assertThat(it.delay()).isGreaterThanOrEqualTo(Outage.WAIT)));
  }

  @Test
  void whicheverRequestFailsNoOutcomeIsUntrueAndNothingIsRetried() {
    assumeTrue(supports(Capability.HTTP));
    StandInHost host = host();
    for (Operation operation : EnumSet.copyOf(host.target.operations())) {
      for (Outage outage : List.of(Outage.BUSY, Outage.DOWN, Outage.FAILED_LATE, Outage.LOST)) {
        int healthy = 0;
        while (survives(host, operation, outage, healthy)) {
          healthy++;
        }
        assertThat(healthy).as("requests through the lent client").isPositive();
      }
    }
  }

  @Test
  void severalThreadsCanWriteAtOnce() {
    StandInHost host = host();
    List<List<JsonObject>> shares = Stream.generate(() -> rows(6)).limit(8).toList();
    host.overlap(shares.size());
    CompletableFuture.allOf(
            shares.stream()
                .map(
                    rows ->
                        CompletableFuture.runAsync(
                            () -> deliver(host, INSERT, rows), work -> new Thread(work).start()))
                .toArray(CompletableFuture<?>[]::new))
        .join();
    assertHolds(shares.stream().flatMap(List::stream).toList());
  }

  @Test
  void aTrackedRecordFollowsItsRowToANewMatchValue() {
    StandInHost host = host(UPDATE);
    assumeTrue(host.target.tracksRecords());
    List<JsonObject> rows = rows(2);
    deliver(host, INSERT, rows.subList(0, 1));
    host.rename(key(rows.get(0)), key(rows.get(1)));
    deliver(host, UPDATE, rows.subList(1, 2));
    assertHolds(rows.subList(1, 2));
  }

  @Test
  void aDeleteIsSkippedOnlyIfItsRecordStays() {
    List<JsonObject> rows = rows(1);
    deliver(host(DELETE), INSERT, rows);
    Outcome byAnotherConnection = host().send(DELETE, rows).get(0);
    boolean skipped = byAnotherConnection instanceof Outcome.Skipped;
    assertThat(skipped || StandInHost.confirms(byAnotherConnection)).isTrue();
    assertHolds(skipped ? rows : List.of());
  }

  @Test
  void noSecretIsInTheIdentityOrAMessage() {
    StandInHost host = host();
    List<String> shown = new ArrayList<>(List.of(host.target.identity().toString(), host.check()));
    for (Outage outage : List.of(Outage.FORBIDDEN, Outage.DOWN)) {
      shown.add(message(() -> host.signIn(outage)));
      shown.add(message(() -> host.check(outage)));
      shown.add(message(() -> host.attempt(INSERT, rows(1), outage, 0).outcomes()));
    }
    host.secrets().forEach(secret -> assertThat(shown).noneMatch(it -> it.contains(secret)));
  }

  /** False if the write needed no more than the healthy requests. */
  private boolean survives(StandInHost host, Operation operation, Outage outage, int healthy) {
    List<JsonObject> before = rows(Math.min(2, host.target.batchRows()));
    if (operation != INSERT) {
      deliver(host, INSERT, before);
    }
    List<JsonObject> rows =
        operation == DELETE
            ? before
            : before.stream().map(it -> with(it, fields().text(), text("Changed"))).toList();
    StandInHost.Attempt attempt = host.attempt(operation, rows, outage, healthy);
    String when = "%s, with %s from request %d".formatted(operation, outage, healthy + 1);
    assertThat(attempt.failed()).as("failed requests of %s", when).doesNotHaveDuplicates();
    for (int at = 0; at < rows.size(); at++) {
      Outcome outcome = attempt.outcomes().get(at);
      boolean applied = applied(operation, rows.get(at));
      assertThat(
              outcome instanceof Outcome.Unconfirmed
                  || (applied
                      ? StandInHost.confirms(outcome)
                      : outcome instanceof Outcome.Deferred))
          .as("%s gave %s for a row that was %sapplied", when, outcome, applied ? "" : "not ")
          .isTrue();
    }
    deliver(host, operation, rows);
    assertThat(rows)
        .as("after the host's retry of %s", when)
        .allMatch(it -> applied(operation, it));
    return !attempt.failed().isEmpty();
  }

  /** Each value arrives as it is or, where that is allowed, its row is turned away. */
  private void assertCarried(String field, Stream<JsonValue> values, boolean all) {
    StandInHost host = host();
    List<JsonObject> rows = values.map(it -> with(rows(1).get(0), field, it)).toList();
    List<Outcome> outcomes = host.send(INSERT, rows);
    List<JsonObject> carried = new ArrayList<>();
    for (int at = 0; at < rows.size(); at++) {
      if (all || StandInHost.confirms(outcomes.get(at))) {
        assertThat(outcomes.get(at)).as("%s", rows.get(at)).matches(StandInHost::confirms);
        carried.add(rows.get(at));
      } else {
        assertThat(outcomes.get(at)).isInstanceOfAny(Outcome.Rejected.class, Outcome.Unfit.class);
      }
    }
    assertHolds(carried);
    if (host.target.operations().contains(DELETE)) {
      deliver(host, DELETE, carried);
      assertHolds(List.of());
    }
  }

  private static void deliver(StandInHost host, Operation operation, List<JsonObject> rows) {
    assertThat(host.send(operation, rows))
        .as("outcomes of %s", operation)
        .allMatch(StandInHost::confirms, "is confirmed");
  }

  private void assertHolds(List<JsonObject> rows) {
    assertThat(records().stream().map(this::values))
        .as("the service's records")
        .containsExactlyInAnyOrderElementsOf(rows.stream().map(this::values).toList());
  }

  private boolean applied(Operation operation, JsonObject row) {
    List<List<Object>> held =
        records().stream().filter(it -> key(it).equals(key(row))).map(this::values).toList();
    return held.equals(operation == DELETE ? List.of() : List.of(values(row)));
  }

  private List<Object> values(JsonObject row) {
    JsonValue text = row.getOrDefault(fields().text(), JsonValue.NULL);
    return List.of(
        key(row),
        text instanceof JsonObject ? text : Json.text(text),
        Optional.of(Json.text(row, fields().number()))
            .filter(number -> !number.isEmpty())
            .map(number -> new BigDecimal(number).stripTrailingZeros().toPlainString()));
  }

  private String key(JsonObject row) {
    return Json.text(row, fields().key());
  }

  private StandInHost host(Operation... needed) {
    StandInHost host = new StandInHost(type(), settings(), target(), fields());
    assumeTrue(host.target.operations().containsAll(List.of(needed)));
    return host;
  }

  private List<JsonObject> rows(int count) {
    int first = serial + 1;
    serial += count;
    return IntStream.range(first, first + count)
        .mapToObj(
            number ->
                Json.object()
                    .add(fields().key(), "row" + number + "@example.com")
                    .add(fields().text(), "Name " + number)
                    .add(fields().number(), number)
                    .build())
        .toList();
  }

  private static String message(Supplier<Object> call) {
    try {
      return call.get().toString();
    } catch (SyncException failure) {
      return String.valueOf(failure.getMessage());
    }
  }

  private static JsonObject with(JsonObject row, String field, JsonValue value) {
    return Json.PROVIDER.createObjectBuilder(row).add(field, value).build();
  }

  private static JsonValue text(String text) {
    return Json.PROVIDER.createValue(text);
  }
}
