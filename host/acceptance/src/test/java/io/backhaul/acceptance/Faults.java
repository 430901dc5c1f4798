package io.backhaul.acceptance;

import io.backhaul.acceptance.FakeApi.Answer;
import io.backhaul.acceptance.FakeApi.Request;
import io.backhaul.run.Run;
import io.backhaul.run.Runs;
import io.backhaul.run.Trigger;
import io.backhaul.sync.Scope;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntPredicate;
import org.awaitility.Awaitility;

/** What the tests of failures have in common. */
final class Faults {
  /** A target that sends one row a request. */
  static final String ONE_BY_ONE = "target: {upsert: {method: POST, path: /upsert}}\n";

  private Faults() {}

  /** Gives no answer until the service is closed. */
  static Answer hang() throws InterruptedException {
    new CountDownLatch(1).await();
    return Answer.NONE;
  }

  /** Newest first. */
  static List<Run> runs(Rig rig) {
    return rig.host().runs().list(Runs.Filter.of(Optional.empty()), 100);
  }

  static void eventually(Callable<Boolean> condition) {
    Awaitility.await()
        .pollInterval(Duration.ofMillis(20))
        .atMost(Duration.ofSeconds(60))
        .until(condition);
  }

  static Run reserve(Rig rig, String connection) {
    return rig.host().runner().reserve(Trigger.of(connection, "cli", Scope.NORMAL));
  }

  /** Gives this answer to any request that holds a bad id, and applies the others. */
  static FakeApi.Behaviour refusing(FakeApi api, IntPredicate bad, Answer answer) {
    return request ->
        request.ids().stream().mapToInt(Integer::parseInt).anyMatch(bad)
            ? answer
            : api.apply(request);
  }

  static int count(Rig rig, String from) {
    return Integer.parseInt(rig.db.rows("select count(*) from " + from).get(0));
  }

  static Duration gap(Request earlier, Request later) {
    return Duration.ofNanos(later.nanos() - earlier.nanos());
  }
}
