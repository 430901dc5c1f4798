package io.backhaul.explain;

import io.backhaul.run.ErrorGroup;
import io.backhaul.sync.Origin;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A run's failed rows, counted exactly.
 *
 * @param items one for each code and origin, commonest first
 * @param total the rows that have a code, against which shares are measured
 * @param noCode the rows that failed before they reached the destination
 * @param next always empty: a breakdown is one page
 */
public record Breakdown(
    List<Item> items,
    long total,
    NoCode noCode,
    Optional<Withheld> withheld,
    Optional<String> next) {

  /** Its share is from 0 to 1. */
  public record Item(
      String code, Origin origin, long count, double share, List<ErrorGroup.Cause> causes) {}

  public record NoCode(long count, List<ErrorGroup.Cause> causes) {}

  static Breakdown of(List<ErrorGroup> all, Optional<Withheld> withheld) {
    List<ErrorGroup> groups =
        withheld.isEmpty() ? all : all.stream().map(ErrorGroup::withoutCauses).toList();
    List<ErrorGroup> coded = groups.stream().filter(it -> it.code().isPresent()).toList();
    long total = coded.stream().mapToLong(ErrorGroup::count).sum();
    return new Breakdown(
        coded.stream()
            .map(
                it ->
                    new Item(
                        it.code().orElseThrow(),
                        it.origin(),
                        it.count(),
                        (double) it.count() / total,
                        it.causes()))
            .toList(),
        total,
        groups.stream()
            .filter(it -> it.code().isEmpty())
            .map(it -> new NoCode(it.count(), it.causes()))
            .findFirst()
            .orElse(new NoCode(0, List.of())),
        withheld,
        Optional.empty());
  }

  /** The items and the rows without a code together, commonest first. */
  public List<ErrorGroup> groups() {
    return Stream.concat(
            items.stream()
                .map(
                    it ->
                        new ErrorGroup(
                            Optional.of(it.code()), it.origin(), it.count(), it.causes())),
            Stream.of(
                new ErrorGroup(
                    Optional.empty(), Origin.PRE_DELIVERY, noCode.count(), noCode.causes())))
        .filter(group -> group.count() > 0)
        .sorted(Comparator.comparingLong(ErrorGroup::count).reversed())
        .toList();
  }
}
