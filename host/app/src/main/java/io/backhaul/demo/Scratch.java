package io.backhaul.demo;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A private temporary folder. A process of its own removes it, and any PostgreSQL server in it, so
 * that this happens even if the JVM is killed.
 */
final class Scratch implements AutoCloseable {
  final Path path = Files.createTempDirectory("backhaul-demo-").toAbsolutePath();
  private final Process sweeper;

  Scratch() throws IOException {
    sweeper =
        new ProcessBuilder("sh", "-c", Resources.text("sweep.sh"), "sweep", path.toString())
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.DISCARD)
            .start();
    // Where these libraries unpack their native code.
    System.setProperty("org.sqlite.tmpdir", path.toString());
    System.setProperty("ot.epg.working-dir", path.resolve("postgres").toString());
  }

  @Override
  public void close() throws IOException {
    sweeper.getOutputStream().close();
    sweeper.onExit().join();
  }
}
