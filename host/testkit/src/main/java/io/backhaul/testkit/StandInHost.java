package io.backhaul.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.spi.Json;
import io.backhaul.spi.Secret;
import io.backhaul.spi.Setting;
import io.backhaul.spi.Settings;
import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Credentials;
import io.backhaul.spi.destination.Destination;
import io.backhaul.spi.destination.DestinationType;
import io.backhaul.spi.destination.Lineage;
import io.backhaul.spi.destination.Operation;
import io.backhaul.spi.destination.Outcome;
import io.backhaul.spi.destination.Outcomes;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.RunContext;
import io.backhaul.spi.destination.Target;
import jakarta.json.JsonObject;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Calls a destination as the host does in one run of a new connection, but never retries. */
final class StandInHost implements RunContext {
  /** The outcomes of one batch in its order, and the requests that met an outage. */
  record Attempt(List<Outcome> outcomes, List<String> failed) {}

  private record Row(
      String key, Operation operation, int position, boolean mayExist, Lineage lineage, String text)
      implements Change {
    @Override
    public byte[] json() {
      return text.getBytes(UTF_8);
    }
  }

  private static final Outcome UNCONFIRMED =
      new Outcome.Unconfirmed("", "No outcome was given.", Duration.ZERO);

  final Target target;

  private final Instant startedAt = Instant.now();
  private final Map<String, String> facts = new ConcurrentHashMap<>();
  private final Map<String, Lineage> lineages = new ConcurrentHashMap<>();
  private final AtomicInteger position = new AtomicInteger();
  private final List<String> secrets = new ArrayList<>();
  private final Destination destination;
  private final Map<String, Secret> credentials;
  private final String keyField;
  private volatile CountDownLatch writers = new CountDownLatch(0);

  StandInHost(
      DestinationType type, String settings, String target, DestinationContract.Fields fields) {
    keyField = fields.key();
    destination = type.configure(read(type.settings(), Json.parse(settings).asJsonObject()));
    Target closed =
        destination.target(read(type.targetSettings(), Json.parse(target).asJsonObject()));
    credentials = new LentClient(Map.of()).lend(destination::signIn).headers();
    credentials.values().forEach(it -> secrets.add(it.reveal()));
    List<List<String>> paths =
        Stream.of(keyField, fields.text(), fields.number()).map(List::of).toList();
    this.target = new LentClient(credentials).lend(http -> closed.open(http, paths));
    this.target.checkFields(paths);
  }

  static boolean confirms(Outcome outcome) {
    return outcome instanceof Outcome.Delivered || outcome instanceof Outcome.Tracked;
  }

  List<String> secrets() {
    return secrets;
  }

  Credentials signIn(Outage outage) {
    return new LentClient(Map.of(), outage, 0).lend(destination::signIn);
  }

  String check() {
    return new LentClient(credentials).lend(destination::check);
  }

  String check(Outage outage) {
    return new LentClient(credentials, outage, 0).lend(destination::check);
  }

  List<Request> preview(List<JsonObject> rows) {
    return target.preview(changes(Operation.INSERT, rows), this);
  }

  /** Sends rows in batches, splits those that are refused, and gives each row's outcome. */
  List<Outcome> send(Operation operation, List<JsonObject> rows) {
    List<Change> changes = changes(operation, rows);
    List<Outcome> outcomes = new ArrayList<>();
    for (int from = 0; from < changes.size(); from += target.batchRows()) {
      int to = Math.min(changes.size(), from + target.batchRows());
      outcomes.addAll(
          write(changes.subList(from, to), new LentClient(credentials).meeting(writers), true));
    }
    return outcomes;
  }

  /** Sends all the rows as one batch, and ends the run. */
  List<Outcome> sendLarge(Operation operation, List<JsonObject> rows) {
    List<Outcome> outcomes = write(changes(operation, rows), new LentClient(credentials), true);
    target.finish(new LentClient(credentials), this);
    return outcomes;
  }

  /** Sends as many of the rows as make one batch. */
  Attempt attempt(Operation operation, List<JsonObject> rows, Outage outage, int healthy) {
    LentClient client = new LentClient(credentials, outage, healthy);
    List<Change> batch = changes(operation, rows).stream().limit(target.batchRows()).toList();
    return new Attempt(write(batch, client, false), client.failed);
  }

  /** Has the next writes wait for each other at their first request. */
  void overlap(int writes) {
    writers = new CountDownLatch(writes);
  }

  /** Notes that a row's match value has changed. */
  void rename(String former, String key) {
    Set<String> created = lineages.getOrDefault(former, Lineage.NONE).createdIds();
    lineages.put(key, new Lineage(List.of(former), created, Optional.empty()));
  }

  @Override
  public String runId() {
    return "contract";
  }

  @Override
  public Instant startedAt() {
    return startedAt;
  }

  @Override
  public Optional<String> recall(String name) {
    return Optional.ofNullable(facts.get(name));
  }

  @Override
  public void remember(String name, String value) {
    facts.put(name, value);
  }

  @Override
  public void forget(String name) {
    facts.remove(name);
  }

  private List<Outcome> write(List<Change> batch, LentClient client, boolean split) {
    Outcomes outcomes;
    try {
      outcomes = client.lend(http -> target.write(batch, http, this));
    } catch (Outage.NoAnswerException lost) {
      outcomes = new Outcomes.All(UNCONFIRMED);
    }
    if (split && outcomes instanceof Outcomes.Refused && batch.size() > 1) {
      return batch.stream()
          .flatMap(it -> write(List.of(it), new LentClient(credentials), false).stream())
          .toList();
    }
    List<Outcome> each = new ArrayList<>();
    for (Change change : batch) {
      Outcome outcome = outcome(outcomes, change);
      note(change, outcome);
      each.add(outcome);
    }
    return each;
  }

  private static Outcome outcome(Outcomes outcomes, Change change) {
    if (outcomes instanceof Outcomes.Refused refused) {
      return new Outcome.Rejected(refused.code(), refused.reason());
    }
    return outcomes instanceof Outcomes.All all
        ? all.outcome()
        : ((Outcomes.Each) outcomes).outcomes().getOrDefault(change, UNCONFIRMED);
  }

  private void note(Change change, Outcome outcome) {
    Set<String> created = change.lineage().createdIds();
    if (outcome instanceof Outcome.Tracked tracked) {
      created = tracked.createdId().map(Set::of).orElse(Set.of());
    }
    boolean unsure = outcome instanceof Outcome.Unconfirmed;
    if (unsure || confirms(outcome)) {
      lineages.put(
          change.key(),
          new Lineage(List.of(), created, Optional.of(startedAt).filter(it -> unsure)));
    }
  }

  private List<Change> changes(Operation operation, List<JsonObject> rows) {
    List<Change> changes = new ArrayList<>();
    for (JsonObject row : rows) {
      String key = Json.text(row, keyField);
      changes.add(
          new Row(
              key,
              operation,
              position.getAndIncrement(),
              operation != Operation.INSERT || lineages.containsKey(key),
              target.tracksRecords() ? lineages.getOrDefault(key, Lineage.NONE) : Lineage.NONE,
              Json.write(row)));
    }
    return List.copyOf(changes);
  }

  /** Also collects the secrets. */
  private Settings read(List<Setting> declared, JsonObject values) {
    assertThat(declared.stream().map(Setting::name))
        .as("declared settings")
        .doesNotHaveDuplicates()
        .containsAll(values.keySet());
    Settings settings = new Settings(declared, values);
    for (Setting setting : declared) {
      if (!settings.has(setting.name())) {
        assertThat(setting.mandatory()).as("%s is required and left out", setting.name()).isFalse();
      } else if (setting.shape() == Setting.Plain.SECRET) {
        secrets.add(settings.text(setting.name()));
      } else if (setting.shape() instanceof Setting.Group group) {
        read(group.members(), values.getJsonObject(setting.name()));
      }
    }
    return settings;
  }
}
