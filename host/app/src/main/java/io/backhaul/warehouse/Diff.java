package io.backhaul.warehouse;

import io.backhaul.spi.destination.Operation;
import java.util.List;
import java.util.Optional;

/**
 * What a run found, and what it has to send.
 *
 * @param held how many deletes wait for approval
 * @param waves the operations to send, in order. They take the run's first positions
 * @param loaded whether this was a first load, whose operations are just the versions it wrote
 * @param matched whether the destination knows records by a match value
 * @param holdReason why this run's new deletes were held, if they were
 */
public record Diff(
    long queried,
    long added,
    long changed,
    long invalid,
    long removed,
    long resent,
    long skipped,
    long held,
    List<Wave> waves,
    boolean loaded,
    boolean matched,
    Optional<String> holdReason,
    List<String> notes) {

  /** Operations of one kind, at consecutive positions. */
  public record Wave(Operation operation, int first, int count) {}

  public long unchanged() {
    return queried - added - changed - invalid;
  }

  public int toSend() {
    return waves.stream().mapToInt(Wave::count).sum();
  }
}
