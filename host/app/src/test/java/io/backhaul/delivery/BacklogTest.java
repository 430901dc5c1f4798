package io.backhaul.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Operation;
import io.backhaul.sync.OwedRow;
import io.backhaul.sync.Trail;
import io.backhaul.threads.Stop;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class BacklogTest {
  /** As much as the backlog keeps in memory. */
  private static final long FULL = 2 << 20;

  @TempDir Path folder;
  private final Stop stop = new Stop();

  @Test
  void rowsComeBackWholeAndInOrderFromMemoryAndDiskAlike() throws IOException {
    List<List<OwedRow>> added = new ArrayList<>();
    List<List<OwedRow>> taken = new ArrayList<>();

    try (Backlog backlog = new Backlog(folder, Operation.UPDATE, Duration.ZERO)) {
      for (int n = 0; n < 60; n += 3) {
        var batches = List.of(List.of(row(n), row(n + 1)), List.of(row(n + 2)));
        added.addAll(batches);
        backlog.add(batches, FULL, stop);
        backlog.poll().ifPresent(taken::add);
      }
      while (!backlog.isEmpty()) {
        taken.add(backlog.poll().orElseThrow());
      }
    }

    assertThat(taken)
        .usingRecursiveComparison()
        .withEqualsForType(Arrays::equals, byte[].class)
        .isEqualTo(added);
    assertThat(IntStream.range(0, 40).mapToObj(n -> taken.get(n) == added.get(n)))
        .as("whether each batch stayed in memory")
        .contains(true, false);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aPatientReaderWaitsForRoomAndCanBeStopped() {
    try (Backlog backlog = new Backlog(folder, Operation.UPDATE, Duration.ofHours(1))) {
      backlog.add(List.of(List.of(row(0))), FULL, stop);
      var second =
          CompletableFuture.runAsync(() -> backlog.add(List.of(List.of(row(1))), FULL, stop));
      assertThat(second).failsWithin(Duration.ofMillis(100));

      assertThat(backlog.poll()).isPresent();
      second.join();

      stop.request(new Stop.Canceled());
      assertThatThrownBy(() -> backlog.add(List.of(List.of(row(2))), FULL, stop))
          .isInstanceOf(Stop.StoppedException.class);
    }
  }

  @Test
  void aFolderThatCannotBeWrittenIsNamed() {
    try (Backlog backlog = new Backlog(folder.resolve("gone"), Operation.UPDATE, Duration.ZERO)) {
      backlog.add(List.of(List.of(row(0))), FULL, stop);

      assertThatThrownBy(() -> backlog.add(List.of(List.of(row(1))), FULL, stop))
          .isInstanceOf(SyncException.class)
          .hasMessageContaining(folder.resolve("gone").toString());
    }
  }

  private static OwedRow row(int position) {
    byte[] json = ("{\"note\":\"" + "é".repeat(position * 1000) + "\"}").getBytes(UTF_8);
    OwedRow.Trouble trouble = List.of(OwedRow.Trouble.values()).get(position % 3);
    return new OwedRow(
        position,
        "clé " + position,
        Operation.UPDATE,
        position % 2 == 0,
        trouble,
        json,
        Optional.of(
                new Trail("é" + position, List.of("a"), List.of(), List.of("7"), Optional.empty()))
            .filter(it -> position % 2 == 1));
  }
}
