package io.backhaul.plugin;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import io.backhaul.spi.SyncException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * Decides which JARs run. Of those that share an id, that is the one in the last folder and then of
 * the highest version. Until it has started, or if it fails, the next takes its place. No plugin's
 * code runs under this lock.
 */
final class Roster {
  private static final Comparator<Candidate> PREFERRED =
      Comparator.<Candidate>comparingInt(it -> it.seen.folder())
          .thenComparing(it -> it.jar().orElseThrow().version())
          .reversed();

  /** How long after opening the added JARs are waited for by those who may not need them. */
  private static final Duration FIRST_WAIT = Duration.ofSeconds(2);

  private final Loading loading;
  private final long opened = System.nanoTime();

  /** In order of arrival, which settles ties. */
  private final List<Candidate> candidates = new ArrayList<>();

  /** Ids in order of arrival. Of two plugins that give one type, the earlier has it. */
  private final Set<String> seniority = new LinkedHashSet<>();

  private final Map<TypeName, Candidate> providers = new TreeMap<>();
  private final List<PluginInfo> listed = new ArrayList<>();
  private Set<String> disabled = Set.of();

  Roster(Loading loading) {
    this.loading = loading;
  }

  synchronized void update(
      List<JarSighting> seen, Predicate<JarSighting> bundled, Set<String> nowDisabled) {
    disabled = nowDisabled;
    candidates.forEach(it -> it.gone |= !seen.contains(it.seen));
    for (JarSighting jar : seen) {
      if (!any(it -> !it.gone && it.seen.equals(jar))) {
        candidates.add(new Candidate(jar, bundled.test(jar), loading));
      }
    }
    // An added JAR may clash with any bundled one.
    if (any(it -> !it.bundled)) {
      candidates.forEach(Candidate::wake);
    }
    choose();
  }

  /** Wakes bundled JARs one by one, likeliest and smallest first, until one gives the type. */
  synchronized Optional<Object> find(TypeName type) {
    while (true) {
      await(() -> providers.containsKey(type) || !any(Candidate::starting));
      Candidate provider = providers.get(type);
      if (provider != null && !provider.bundled) {
        awaitFirstStarts();
        provider = providers.get(type);
      }
      if (provider != null) {
        return Optional.ofNullable(provider.types().get(type));
      }
      Optional<Candidate> next =
          candidates.stream()
              .filter(it -> !it.awake())
              .min(
                  comparing((Candidate it) -> !it.seen.name().contains(type.name()))
                      .thenComparingLong(it -> it.seen.size()));
      if (next.isEmpty()) {
        return Optional.empty();
      }
      next.get().wake();
      choose();
    }
  }

  /** Those of every JAR, which are all woken for it. */
  synchronized List<Object> types(String kind) {
    wakeAll();
    List<Object> types = new ArrayList<>();
    providers.forEach(
        (type, provider) -> {
          if (type.kind().equals(kind)) {
            types.add(provider.types().get(type));
          }
        });
    return types;
  }

  synchronized List<PluginInfo> list() {
    wakeAll();
    return listed.stream().sorted(comparing(PluginInfo::id)).toList();
  }

  synchronized void awaitStarts() {
    wakeAll();
    await(() -> !any(Candidate::starting));
  }

  /** The id behind each type that is in service. Wakes nothing. */
  synchronized Map<TypeName, String> providerIds() {
    Map<TypeName, String> ids = new TreeMap<>();
    providers.forEach((type, provider) -> ids.put(type, provider.id()));
    return ids;
  }

  synchronized void close() {
    candidates.forEach(Candidate::retire);
    candidates.clear();
    choose();
  }

  private void wakeAll() {
    candidates.forEach(Candidate::wake);
    choose();
    awaitFirstStarts();
  }

  private void awaitFirstStarts() {
    await(
        () -> {
          boolean early = System.nanoTime() - opened < FIRST_WAIT.toNanos();
          return !any(it -> it.starting() && (it.bundled || early));
        });
  }

  private synchronized void change(Runnable change) {
    change.run();
    choose();
    notifyAll();
  }

  private void choose() {
    for (Candidate old : List.copyOf(candidates)) {
      if (old.gone && !standsIn(old)) {
        old.retire();
        candidates.remove(old);
      }
    }
    providers.clear();
    listed.clear();
    candidates.stream()
        .filter(it -> it.awake() && it.jar().isEmpty())
        .forEach(it -> listed.add(it.info("failed", it.failure())));
    Map<String, List<Candidate>> byId =
        candidates.stream().filter(it -> it.jar().isPresent()).collect(groupingBy(Candidate::id));
    candidates.stream()
        .filter(it -> it.jar().isPresent())
        .map(Candidate::id)
        .forEach(seniority::add);
    seniority.retainAll(byId.keySet());
    seniority.forEach(id -> chooseAmong(byId.getOrDefault(id, List.of())));
  }

  /**
   * A version whose file has gone carries on while that file's replacement is unfit to run, or the
   * JAR that is next in line is starting or claims the type of another plugin.
   */
  private boolean standsIn(Candidate old) {
    if (!old.started() || disabled.contains(old.id())) {
      return false;
    }
    List<Candidate> present = candidates.stream().filter(it -> !it.gone && it.awake()).toList();
    Optional<Candidate> replacement =
        present.stream().filter(it -> it.seen.file().equals(old.seen.file())).findFirst();
    if (replacement.flatMap(Candidate::failure).isPresent()) {
      return true;
    }
    Optional<Candidate> heir =
        present.stream()
            .filter(it -> it.id().equals(old.id()) && it.failure().isEmpty())
            .min(PREFERRED);
    heir.ifPresent(it -> it.start(this::change));
    return heir.filter(it -> it.starting() || takenType(it).isPresent()).isPresent();
  }

  private void chooseAmong(List<Candidate> versions) {
    Optional<Candidate> chosen = Optional.empty();
    boolean betterIsStarting = false;
    for (Candidate candidate : versions.stream().sorted(PREFERRED).toList()) {
      if (disabled.contains(candidate.id())) {
        candidate.retire();
        candidate.forgetFailure();
        listed.add(candidate.info("disabled", Optional.empty()));
      } else if (candidate.failure().isPresent()) {
        listed.add(candidate.info("failed", candidate.failure()));
      } else if (chosen.isPresent()) {
        listed.add(passedOver(candidate, chosen.get()));
      } else if (candidate.started()) {
        chosen = Optional.of(candidate).filter(this::serve);
      } else {
        if (!betterIsStarting) {
          candidate.start(this::change);
        }
        betterIsStarting = true;
        listed.add(candidate.info("starting", Optional.empty()));
      }
    }
  }

  private PluginInfo passedOver(Candidate candidate, Candidate chosen) {
    if (!chosen.gone) {
      candidate.retire();
    } else if (candidate.starting()) {
      return candidate.info("starting", Optional.empty());
    }
    if (PREFERRED.compare(candidate, chosen) != 0) {
      return candidate.info("overridden", Optional.empty());
    }
    return candidate.info(
        "failed",
        Optional.of(
            "It is a duplicate of %s, which has the same Plugin-Id and version and is in use. Remove one of them."
                .formatted(chosen.seen.name())));
  }

  private boolean serve(Candidate candidate) {
    Optional<String> clash =
        takenType(candidate)
            .map(
                taken ->
                    "Another plugin already gives the type '%s'. Rename the type, or take that plugin's Plugin-Id to override it."
                        .formatted(taken.name()));
    if (clash.isEmpty()) {
      candidate.types().keySet().forEach(type -> providers.put(type, candidate));
    }
    listed.add(candidate.info(clash.isEmpty() ? "started" : "failed", clash));
    return clash.isEmpty();
  }

  private Optional<TypeName> takenType(Candidate candidate) {
    return candidate.types().keySet().stream()
        .filter(type -> !providers.getOrDefault(type, candidate).id().equals(candidate.id()))
        .findFirst();
  }

  private boolean any(Predicate<Candidate> test) {
    return candidates.stream().anyMatch(test);
  }

  /** Chooses again at each turn, since a start may have become overdue. */
  private void await(BooleanSupplier condition) {
    try {
      while (!condition.getAsBoolean()) {
        wait(100);
        choose();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SyncException("Interrupted while plugins were starting.", e);
    }
  }
}
