package io.backhaul.delivery;

import static java.util.Objects.requireNonNull;

import io.backhaul.definition.DestinationDefinition.Limits;
import io.backhaul.delivery.Batch.Setback;
import io.backhaul.plugin.PluginException;
import io.backhaul.plugin.Watch;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Outcome;
import io.backhaul.spi.destination.Outcomes;
import io.backhaul.sync.OwedRow;
import io.backhaul.sync.Receipt;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes attempts at batches, and decides from each result what happens to the rows next. */
final class Courier {
  private static final Outcome UNMENTIONED =
      new Outcome.Unconfirmed("", "The answer said nothing of this row.", Duration.ZERO);

  private final Delivery.Job job;
  private final Limits limits;
  private final Sizes sizes;
  private final Schedule schedule;
  private final Health health;
  private final Failures failures;
  private @Nullable Batch inHand;

  Courier(Delivery.Job job, Sizes sizes, Schedule schedule, Health health) {
    this.job = job;
    this.sizes = sizes;
    this.limits = job.client().definition.limits();
    this.schedule = schedule;
    this.health = health;
    this.failures = new Failures(job);
  }

  /** Works until nothing is left. Several threads do so at once. */
  void work() {
    try {
      Watch.over(job.stop(), this::carry);
    } catch (PluginException hung) {
      job.stop().fail(hung);
      requireNonNull(inHand).landed = true;
      schedule.send(inHand);
    }
  }

  private boolean carry() {
    for (var task = schedule.take(); task.isPresent(); task = schedule.take()) {
      Batch batch = task.get().batch();
      inHand = batch;
      try {
        batch.large = batch.rows.size() > sizes.rows();
        if (batch.large && (task.get().split() || !sizes.mayBeLarge(batch))) {
          sizes.cut(batch).forEach(schedule::send);
        } else if (task.get().split()) {
          split(batch);
        } else {
          attempt(batch);
        }
      } finally {
        schedule.done(batch);
      }
    }
    return true;
  }

  private void attempt(Batch batch) {
    BatchHttp http = new BatchHttp(job, batch);
    if (batch.landed) {
      batch.rows = batch.rows.stream().map(OwedRow::perhapsSent).toList();
    }
    Outcomes outcomes;
    try {
      batch.attempts++;
      outcomes = job.target().write(Collections.unmodifiableList(batch.rows), http, job.run());
    } catch (NoAnswerException e) {
      http.capture(true);
      batch.landed |= http.sent > (e.connected ? 0 : 1);
      if (job.stop().requested()) {
        schedule.send(batch);
      } else {
        Setback.Kind kind = e.connected ? Setback.Kind.FAULT : Setback.Kind.UNREACHABLE;
        retry(batch, setback(kind, Optional.empty(), String.valueOf(e.getMessage())), e.asked);
      }
      return;
    } catch (RuntimeException | LinkageError | AssertionError e) {
      // Whatever went wrong, it must not be forgotten that these rows may have been applied.
      job.stop().fail(e);
      http.capture(true);
      batch.landed |= http.sent > 0 || e instanceof PluginException;
      schedule.send(batch);
      return;
    }
    http.capture(failsRows(outcomes, batch));
    if (outcomes instanceof Outcomes.All all) {
      settle(batch, all.outcome(), batch.rows.size() == 1);
    } else if (outcomes instanceof Outcomes.Refused refused) {
      refuse(batch, refused);
    } else {
      settleEach(batch, ((Outcomes.Each) outcomes).outcomes());
    }
  }

  /** A refused batch is split, and the answers to its parts are the ones that explain its rows. */
  private static boolean failsRows(Outcomes outcomes, Batch batch) {
    if (outcomes instanceof Outcomes.Each each) {
      return batch.rows.stream()
          .anyMatch(row -> !confirms(each.outcomes().getOrDefault(row, UNMENTIONED)));
    }
    return outcomes instanceof Outcomes.All all ? !confirms(all.outcome()) : batch.rows.size() == 1;
  }

  private static boolean confirms(Outcome outcome) {
    return outcome instanceof Outcome.Delivered || outcome instanceof Outcome.Tracked;
  }

  private void deliver(List<OwedRow> rows, Function<OwedRow, Outcome> outcomes) {
    List<Receipt> receipts = new ArrayList<>();
    for (OwedRow row : rows) {
      if (outcomes.apply(row) instanceof Outcome.Tracked tracked) {
        row.receipt(tracked).ifPresent(receipts::add);
      }
    }
    job.outcomes().delivered(rows, receipts);
    health.delivered(rows.size());
  }

  private void settleEach(Batch batch, Map<?, Outcome> outcomes) {
    List<OwedRow> confirmed = new ArrayList<>();
    Map<Outcome, List<OwedRow>> groups = new LinkedHashMap<>();

    for (OwedRow row : batch.rows) {
      Outcome outcome = outcomes.getOrDefault(row, UNMENTIONED);
      (confirms(outcome) ? confirmed : groups.computeIfAbsent(outcome, unused -> new ArrayList<>()))
          .add(row);
    }
    if (!confirmed.isEmpty()) {
      deliver(confirmed, row -> outcomes.getOrDefault(row, UNMENTIONED));
    }
    groups.forEach((outcome, rows) -> settle(batch.part(rows), outcome, true));
  }

  private void settle(Batch batch, Outcome outcome, boolean judged) {
    if (confirms(outcome)) {
      deliver(batch.rows, row -> outcome);
    } else if (outcome instanceof Outcome.Skipped skipped) {
      failures.skipped(batch.rows, skipped.reason());
      health.delivered(batch.rows.size());
    } else if (outcome instanceof Outcome.Rejected rejected) {
      reject(batch, judged, rejected.code(), rejected.reason());
    } else if (outcome instanceof Outcome.Unfit unfit) {
      batch.rows.forEach(row -> failures.unfit(row, batch.landed, unfit.reason()));
    } else if (outcome instanceof Outcome.Deferred busy) {
      retry(batch, setback(Setback.Kind.BUSY, code(busy.code()), busy.reason()), busy.delay());
    } else {
      Outcome.Unconfirmed unsure = (Outcome.Unconfirmed) outcome;
      batch.landed = true;
      retry(
          batch, setback(Setback.Kind.FAULT, code(unsure.code()), unsure.reason()), unsure.delay());
    }
  }

  private void reject(Batch batch, boolean judged, String code, String reason) {
    failures.rejected(
        batch.rows, judged ? batch.landed : batch.mayHaveLanded(), judged, code, reason);
    health.rejected(batch, "[" + code + "] " + reason);
  }

  private void refuse(Batch batch, Outcomes.Refused refused) {
    if (batch.rows.size() == 1) {
      reject(batch, true, refused.code(), refused.reason());
      return;
    }
    batch.setback =
        Optional.of(setback(Setback.Kind.REFUSED, Optional.of(refused.code()), refused.reason()));
    batch.attempts = 0;
    batch.onceRefused = true;
    schedule.split(batch);
  }

  private void retry(Batch batch, Setback setback, Duration asked) {
    batch.setback = Optional.of(setback);
    if (asked.compareTo(limits.maxWait()) > 0) {
      job.stop().fail(tooLong(asked, setback));
      schedule.send(batch);
      return;
    }
    boolean othersGotThrough = health.faltered(batch, setback);
    boolean excused = setback.kind() == Setback.Kind.BUSY && othersGotThrough;
    if (excused) {
      // Waiting in line behind rows that are being delivered is not failing.
      batch.excused += batch.attempts - 1;
      batch.attempts = 1;
    }
    Duration delay = Collections.max(List.of(asked, Backoff.after(limits, batch.attempts)));
    if (setback.kind() == Setback.Kind.BUSY || !asked.isZero()) {
      job.client().throttle.slowDown(delay);
    }
    if (batch.attempts < limits.maxAttempts()) {
      // Each attempt pauses everyone, so a row that is always turned away must come less often.
      Duration own =
          excused && batch.excused > 0 ? Backoff.after(limits, batch.excused + 1) : delay;
      schedule.retry(batch, Math.max(delay.toNanos(), own.toNanos()));
    } else if (batch.rows.size() > 1 && setback.crashed()) {
      // Each part gets one attempt.
      batch.attempts--;
      schedule.split(batch);
    } else {
      abandon(batch, setback);
    }
  }

  private void split(Batch batch) {
    Setback setback = batch.setback.orElseThrow();
    int size = batch.rows.size();
    if (batch.refused() && batch.knownBad()) {
      // Halving rows that are nearly all bad would take twice the requests.
      batch.rows.forEach(row -> schedule.send(batch.part(List.of(row))));
    } else if (health.maySplit(batch)) {
      schedule.send(batch.part(batch.rows.subList(0, size / 2)));
      schedule.send(batch.part(batch.rows.subList(size / 2, size)));
    } else if (batch.refused()) {
      String note = " [Refused in a batch of %d, which was not split further.]".formatted(size);
      reject(batch, false, setback.code().orElseThrow(), setback.reason() + note);
    } else {
      batch.attempts++;
      abandon(batch, setback);
    }
  }

  private void abandon(Batch batch, Setback setback) {
    failures.abandoned(batch, setback);
    health.abandoned(batch, setback);
  }

  private SyncException tooLong(Duration asked, Setback setback) {
    return new DestinationException(
        "Destination '%s' asks for a wait of %d s, which is longer than its max_wait. The rows stay owed: run again after %s."
            .formatted(
                job.client().definition.id(),
                asked.toSeconds(),
                job.clock().instant().plus(asked).plusSeconds(1).truncatedTo(ChronoUnit.SECONDS)),
        setback.describe());
  }

  /** Shortened now, since many batches may wait with theirs. */
  private Setback setback(Setback.Kind kind, Optional<String> code, String reason) {
    return new Setback(kind, code, job.client().redactor().reason(reason));
  }

  private static Optional<String> code(String code) {
    return Optional.of(code).filter(it -> !it.isEmpty());
  }
}
