package io.backhaul.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.apache.commons.io.FileUtils;

/** A scratch folder and the servers in it, which all go when the benchmark exits. */
final class Workspace {
  // Not in the temporary folder, which may be in memory, where fsync costs nothing.
  private final Path folder =
      Files.createTempDirectory(Path.of(System.getProperty("bench.folder")), "run");
  private final Deque<Runnable> endings = new ConcurrentLinkedDeque<>();

  Workspace() throws IOException {
    endings.push(() -> FileUtils.deleteQuietly(folder.toFile()));
    Runtime.getRuntime().addShutdownHook(new Thread(() -> endings.forEach(Runnable::run)));
  }

  Warehouse warehouse(Map<String, String> settings) throws IOException {
    Warehouse warehouse = new Warehouse(Files.createTempDirectory(folder, "postgres"), settings);
    endings.push(warehouse::stop);
    return warehouse;
  }

  Backhaul backhaul() {
    Backhaul backhaul = new Backhaul(folder);
    endings.push(backhaul::stop);
    return backhaul;
  }
}
