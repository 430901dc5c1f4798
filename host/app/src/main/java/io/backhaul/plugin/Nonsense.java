package io.backhaul.plugin;

import io.backhaul.spi.destination.Credentials;
import io.backhaul.spi.destination.Outcome;
import io.backhaul.spi.destination.Outcomes;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds what the SPI does not allow in a plugin's answer, before the host acts on any of it. */
final class Nonsense {
  private Nonsense() {}

  /** In words that follow "answered with". */
  static Optional<String> in(@Nullable Object answer, Method method, Object[] arguments) {
    if (answer == null) {
      return when(method.getReturnType() != void.class, "null");
    } else if (answer instanceof Outcomes outcomes) {
      return inOutcomes(outcomes, (List<?>) arguments[0]);
    } else if (answer instanceof Integer size && method.getName().startsWith("batch")) {
      return when(size < 1, size + ", where the least is 1");
    } else if (answer instanceof Collection<?> items) {
      return when(holdsNull(items), "a collection that holds null");
    } else if (answer instanceof Map<?, ?> map) {
      return when(holdsNull(map.keySet()) || holdsNull(map.values()), "a map that holds null");
    } else if (answer instanceof Credentials credentials) {
      return when(credentials.lifetime() == null, "credentials with a lifetime of null");
    }
    return Optional.empty();
  }

  private static Optional<String> inOutcomes(Outcomes outcomes, List<?> batch) {
    if (outcomes instanceof Outcomes.All all) {
      return inOutcome(all.outcome());
    } else if (outcomes instanceof Outcomes.Refused refused) {
      return inWords(refused.code(), refused.reason());
    } else if (outcomes instanceof Outcomes.Each each) {
      Map<?, Outcome> byChange = each.outcomes();
      if (byChange == null) {
        return Optional.of("null for the outcomes");
      }
      if (batch.stream().filter(byChange::containsKey).count() != byChange.size()) {
        return Optional.of("an outcome for a change that was not in the batch");
      }
      return byChange.values().stream()
          .map(Nonsense::inOutcome)
          .filter(Optional::isPresent)
          .findFirst()
          .orElse(Optional.empty());
    }
    return Optional.empty();
  }

  private static Optional<String> inOutcome(@Nullable Outcome outcome) {
    if (outcome instanceof Outcome.Tracked tracked) {
      return when(tracked.createdId() == null, "an outcome whose createdId is null");
    } else if (outcome instanceof Outcome.Skipped skipped) {
      return inWords("", skipped.reason());
    } else if (outcome instanceof Outcome.Unfit unfit) {
      return inWords("", unfit.reason());
    } else if (outcome instanceof Outcome.Rejected rejected) {
      return inWords(rejected.code(), rejected.reason());
    } else if (outcome instanceof Outcome.Deferred busy) {
      return inWords(busy.code(), busy.reason()).or(() -> inDelay(busy.delay()));
    } else if (outcome instanceof Outcome.Unconfirmed unsure) {
      return inWords(unsure.code(), unsure.reason()).or(() -> inDelay(unsure.delay()));
    }
    return when(outcome == null, "null for an outcome");
  }

  private static Optional<String> inWords(@Nullable String code, @Nullable String reason) {
    return when(code == null || reason == null, "an outcome whose code or reason is null");
  }

  private static Optional<String> inDelay(@Nullable Duration delay) {
    return when(delay == null || delay.isNegative(), "an outcome whose delay is negative or null");
  }

  private static boolean holdsNull(Collection<?> items) {
    return items.stream().anyMatch(Objects::isNull);
  }

  private static Optional<String> when(boolean wrong, String what) {
    return wrong ? Optional.of(what) : Optional.empty();
  }
}
