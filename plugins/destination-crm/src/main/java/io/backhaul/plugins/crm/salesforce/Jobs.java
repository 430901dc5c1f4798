package io.backhaul.plugins.crm.salesforce;

import io.backhaul.plugins.crm.CallFailedException;
import io.backhaul.plugins.crm.Locks;
import io.backhaul.spi.Json;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.Outcomes;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.Response;
import io.backhaul.spi.destination.RunContext;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * One run's Bulk jobs, from creation to results. A job outlives the process that started it, so
 * each is remembered before it starts, and until its results have been read.
 */
final class Jobs {
  /** A job that will change no more records. */
  record Ended(String id, String state, String error) {}

  /**
   * A job as it is remembered.
   *
   * @param digest of its order and its rows
   */
  private record Note(String id, String runId, String digest) {}

  private static final String FACT = "salesforce.jobs";
  private static final String PATH = "/jobs/ingest";
  private static final Duration FIRST_WAIT = Duration.ofMillis(250);
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(15);

  /** An aborted job may finish the rows that it had begun, so its count must stand this long. */
  private static final Duration QUIET = Duration.ofSeconds(2);

  private final Api api;

  /** The jobs that a thread is looking after. */
  private final Set<String> watched = ConcurrentHashMap.newKeySet();

  /** This run's jobs that ended while no thread looked after them, by digest. */
  private final Map<String, Ended> unread = new ConcurrentHashMap<>();

  private final Lock waiting = new ReentrantLock();

  Jobs(Api api) {
    this.api = api;
  }

  /**
   * Waits for the jobs that a crash, a lost answer or an earlier run left behind. One that ran on
   * could write old values over newer ones, or bring back a record that has been deleted.
   */
  void awaitStrays(Http http, RunContext run) {
    if (strays(run).isEmpty()) {
      return;
    }
    Locks.take(waiting, http);
    try {
      for (Note note : strays(run)) {
        Ended ended = await(note.id(), false, http);
        if (note.runId().equals(run.runId()) && !ended.state().equals("Aborted")) {
          unread.put(note.digest(), ended);
        } else {
          forget(note.id(), run);
        }
      }
    } finally {
      waiting.unlock();
    }
  }

  /** Uploads the rows, unless this run has done so before, and reads the job once it has ended. */
  <T> T run(JsonObject order, byte[] csv, Http http, RunContext run, Function<Ended, T> read) {
    String digest = DigestUtils.sha256Hex(Json.write(order) + DigestUtils.sha256Hex(csv));
    Optional<Ended> earlier = Optional.ofNullable(unread.get(digest));
    String id = earlier.map(Ended::id).orElseGet(() -> create(order, http));
    watched.add(id);
    try {
      if (earlier.isEmpty()) {
        start(new Note(id, run.runId(), digest), csv, http, run);
      }
      T results = read.apply(earlier.orElseGet(() -> await(id, true, http)));
      forget(id, run);
      unread.remove(digest);
      return results;
    } catch (CallFailedException e) {
      // Whatever became of that call, the job may have run.
      throw CallFailedException.unconfirmed("", "Bulk job %s: %s".formatted(id, e.getMessage()));
    } finally {
      watched.remove(id);
    }
  }

  Response file(Ended job, String name, Http http) {
    Response file = http.poll(api.get(path(job.id()) + "/" + name + "/"));
    // A job that failed at once need not have any.
    return job.state().equals("JobComplete") || file.status() / 100 != 4
        ? Api.require(file)
        : new Response(file.status(), Map.of(), new byte[0], false, Duration.ZERO);
  }

  /** They stay remembered, so that the next run makes sure that they have ended. */
  void abortAll(Http http, RunContext run) {
    strays(run).forEach(note -> http.send(state(note.id(), "Aborted")));
    unread.values().forEach(job -> forget(job.id(), run));
  }

  /** Not every org or object has Bulk, and the host sends a refused batch in ordinary parts. */
  private String create(JsonObject order, Http http) {
    Response answer = http.send(api.json("POST", PATH, Json.PROVIDER.createObjectBuilder(order)));
    if (answer.status() / 100 == 4) {
      Refusal refusal = Refusal.of(answer);
      if (!refusal.passes()) {
        throw new CallFailedException(
            refusal.toString(), new Outcomes.Refused(refusal.code(), refusal.message()));
      }
    }
    String id = Json.text(Api.read(answer), "id");
    if (!id.matches("\\w+")) {
      throw Api.unreadable(answer);
    }
    return id;
  }

  private void start(Note note, byte[] csv, Http http, RunContext run) {
    change(run, notes -> Stream.concat(notes, Stream.of(note)));
    run.commit();
    URI batches = api.url(path(note.id()) + "/batches");
    Api.require(
        http.send(new Request("PUT", batches, Map.of("Content-Type", "text/csv"), csv, false)));
    Api.require(http.send(state(note.id(), "UploadComplete")));
  }

  private Ended await(String id, boolean justStarted, Http http) {
    Duration wait = justStarted ? FIRST_WAIT : Duration.ZERO;
    Optional<String> processed = Optional.empty();
    while (true) {
      http.pause(wait);
      wait = Collections.min(List.of(LONGEST_WAIT, wait.multipliedBy(2).plus(FIRST_WAIT)));
      Response answer = http.poll(api.get(path(id)));
      if (answer.status() == 404) {
        // Salesforce drops a job after a week.
        return new Ended(id, "Aborted", "");
      }
      JsonValue job = Api.read(answer);
      Ended now = new Ended(id, Json.text(job, "state"), Json.text(job, "errorMessage"));
      switch (now.state()) {
        case "JobComplete", "Failed" -> {
          return now;
        }
        case "Open" -> {
          // Nobody knows how much of the upload arrived, and a second one might be added to it.
          Api.require(http.send(state(id, "Aborted")));
          return new Ended(id, "Aborted", "");
        }
        case "Aborted" -> {
          Optional<String> before = processed;
          processed = Optional.of(Json.text(job, "numberRecordsProcessed"));
          if (processed.equals(before)) {
            return now;
          }
          wait = QUIET;
        }
        case "" -> throw Api.unreadable(answer);
        default -> {}
      }
    }
  }

  private Request state(String id, String state) {
    return api.json("PATCH", path(id), Json.object().add("state", state));
  }

  private static String path(String id) {
    return PATH + "/" + id;
  }

  private synchronized List<Note> strays(RunContext run) {
    return notes(run)
        .filter(it -> !watched.contains(it.id()))
        .filter(it -> unread.values().stream().noneMatch(job -> job.id().equals(it.id())))
        .toList();
  }

  private void forget(String id, RunContext run) {
    change(run, notes -> notes.filter(it -> !it.id().equals(id)));
  }

  private synchronized void change(RunContext run, UnaryOperator<Stream<Note>> change) {
    String fact =
        change
            .apply(notes(run))
            .map(it -> String.join(" ", it.id(), it.runId(), it.digest()))
            .collect(Collectors.joining("\n"));
    if (fact.isEmpty()) {
      run.forget(FACT);
    } else {
      run.remember(FACT, fact);
    }
  }

  private static Stream<Note> notes(RunContext run) {
    return run.recall(FACT).stream()
        .flatMap(String::lines)
        .map(line -> line.split(" ", 3))
        .map(it -> new Note(it[0], it[1], it[2]));
  }
}
