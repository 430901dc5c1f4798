package io.backhaul.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.backhaul.spi.SyncException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecretKeyTest {
  @TempDir Path folder;

  private SecretKey fromFile() {
    return new SecretKey(Home.open(folder), Map.of());
  }

  private SecretKey given(String text) {
    return new SecretKey(Home.open(folder), Map.of(SecretKey.VARIABLE, text));
  }

  @Test
  void theKeyFileIsPrivateAndItsTextWorksAsTheVariable() throws IOException {
    String encrypted = fromFile().encrypt("Zoë", "a");
    Path file = folder.resolve("secret.key");

    assertThat(Files.getPosixFilePermissions(file))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(given(Files.readString(file)).decrypt(encrypted, "a")).isEqualTo("Zoë");
    assertThat(fromFile().encrypt("Zoë", "a")).isNotEqualTo(encrypted);
  }

  @Test
  void firstStartsThatRaceAgreeOnOneKey() throws Exception {
    CyclicBarrier together = new CyclicBarrier(8);
    Callable<String> start =
        () -> {
          SecretKey key = fromFile();
          together.await();
          return key.encrypt("x", "a");
        };
    ExecutorService threads = Executors.newFixedThreadPool(8);
    try {
      for (Future<String> encrypted : threads.invokeAll(Collections.nCopies(8, start))) {
        assertThat(fromFile().decrypt(encrypted.get(), "a")).isEqualTo("x");
      }
    } finally {
      threads.shutdownNow();
    }
  }

  @Test
  void aLostKeyIsReportedAndNotReplaced() throws IOException {
    String encrypted = fromFile().encrypt("x", "a");
    Files.delete(folder.resolve("secret.key"));

    assertThatThrownBy(() -> fromFile().decrypt(encrypted, "a"))
        .isInstanceOf(SyncException.class)
        .hasMessageContainingAll("secret.key, which is missing", "Restore the original key");
    assertThat(folder.resolve("secret.key")).doesNotExist();
  }

  @Test
  void anotherKeyAnotherLabelOrDamageDecryptsNothing() {
    String encrypted = fromFile().encrypt("x", "a");

    assertThatThrownBy(() -> given("k".repeat(32)).decrypt(encrypted, "a"))
        .hasMessageStartingWith("The key in BACKHAUL_SECRET_KEY cannot decrypt a")
        .hasMessageNotContaining("kkkk");
    assertThatThrownBy(() -> fromFile().decrypt(encrypted, "b")).isInstanceOf(SyncException.class);
    for (int length = 0; length < encrypted.length() - 4; length++) {
      String cut = encrypted.substring(0, length);
      assertThatThrownBy(() -> fromFile().decrypt(cut, "a")).isInstanceOf(SyncException.class);
    }
  }

  @Test
  void aGuessableKeyIsRefused() {
    assertThatThrownBy(() -> given("hunter2").encrypt("x", "a"))
        .hasMessageContaining("shorter than 32 characters")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aDigestDependsOnTheKeyAndTheText() {
    assertThat(fromFile().digest("x"))
        .isEqualTo(fromFile().digest("x"))
        .isNotEqualTo(fromFile().digest("y"))
        .isNotEqualTo(given("k".repeat(32)).digest("x"));
  }
}
