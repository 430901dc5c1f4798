package io.backhaul.store;

import io.backhaul.spi.SyncException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** The folder that holds the store, the secret key and dropped-in plugins. */
public record Home(Path path) {
  /** Creates the folder, readable by its owner alone, if it is missing. */
  public static Home open(Path path) {
    Home home = new Home(path.toAbsolutePath());
    try {
      if (Files.notExists(path)) {
        Files.createDirectories(path);
        if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
          Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
        }
      }
      Files.createDirectories(home.plugins());
      Files.createDirectories(home.scratch());
    } catch (IOException e) {
      throw new SyncException(
          "Cannot use %s as the home folder (%s). Choose a writable one with --home."
              .formatted(path, e),
          e);
    }
    return home;
  }

  Path store() {
    return path.resolve("store.db");
  }

  public Path plugins() {
    return path.resolve("plugins");
  }

  /** For files that last no longer than the process. */
  public Path scratch() {
    return path.resolve("tmp");
  }
}
