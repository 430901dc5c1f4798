package io.backhaul.plugin;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.backhaul.spi.SyncException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Copies of JARs that nobody else will overwrite. Each has a lock file beside it, whose lock ends
 * with the process however that ends, so the next process can tell which copies to delete.
 */
record PrivateCopies(Path folder) {
  private static final Logger LOG = LoggerFactory.getLogger(PrivateCopies.class);
  private static final String OURS = "plugin-" + UUID.randomUUID();

  record Copy(Path file, FileChannel lock) {
    void delete() {
      try (lock) {
        Files.deleteIfExists(file);
        Files.deleteIfExists(lockOf(file));
      } catch (IOException e) {
        LOG.warn("Cannot delete {}, so the next start will: {}", file, e.toString());
      }
    }
  }

  Copy of(Path jar) {
    Path file = folder.resolve(OURS + "-" + UUID.randomUUID() + ".jar");
    try {
      // Locked before it exists, since a sweep goes by the JARs.
      Copy copy = new Copy(file, FileChannel.open(lockOf(file), CREATE, WRITE));
      try {
        copy.lock().lock();
        Files.copy(jar, file, REPLACE_EXISTING);
        return copy;
      } catch (IOException e) {
        copy.delete();
        throw e;
      }
    } catch (IOException e) {
      throw new SyncException("It cannot be copied to %s (%s).".formatted(folder, e), e);
    }
  }

  /** Deletes what killed processes left behind. */
  void sweep() {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "plugin-*.jar")) {
      for (Path file : files) {
        // Closing any channel to a file would release this process's own lock on it.
        if (!String.valueOf(file.getFileName()).startsWith(OURS)) {
          try (FileChannel lock = FileChannel.open(lockOf(file), CREATE, WRITE)) {
            if (lock.tryLock() != null) {
              new Copy(file, lock).delete();
            }
          }
        }
      }
    } catch (IOException | OverlappingFileLockException e) {
      LOG.warn("Cannot clear old plugin copies from {}: {}", folder, e.toString());
    }
  }

  private static Path lockOf(Path copy) {
    return copy.resolveSibling(copy.getFileName() + ".lock");
  }
}
