package io.backhaul.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** A process of the packaged build. */
public record Launched(Process process, Path outFile, Path errFile) {
  public String out() {
    return read(outFile);
  }

  public String err() {
    return read(errFile);
  }

  public Rig.Output finish() {
    return process
        .onExit()
        .orTimeout(3, TimeUnit.MINUTES)
        .thenApply(ended -> new Rig.Output(ended.exitValue(), out(), err()))
        .join();
  }

  /** Such as KILL, TERM, STOP or CONT. */
  public void signal(String name) throws IOException, InterruptedException {
    Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start();
    assertThat(kill.waitFor()).isZero();
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
