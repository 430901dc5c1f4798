package io.backhaul.plugin;

import io.backhaul.spi.SyncException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * A file in a plugin folder, as it was at one look. Folders are polled, as file events do not cross
 * network and container mounts.
 *
 * @param folder its folder's place among the folders
 * @param stamp differs once the file has been written to, replaced or made readable
 */
record JarSighting(Path file, int folder, long size, String stamp) {
  /** A folder need not exist. */
  static List<JarSighting> in(List<Path> folders) {
    List<JarSighting> seen = new ArrayList<>();
    for (int folder = 0; folder < folders.size(); folder++) {
      for (Path file : jarFiles(folders.get(folder))) {
        seen.add(of(file, folder));
      }
    }
    return seen;
  }

  String name() {
    return String.valueOf(file.getFileName());
  }

  private static JarSighting of(Path file, int folder) {
    try {
      BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
      String stamp = now.lastModifiedTime() + " " + now.fileKey() + " " + Files.isReadable(file);
      return new JarSighting(file, folder, now.size(), stamp);
    } catch (IOException goneOrDangling) {
      return new JarSighting(file, folder, 0, "");
    }
  }

  private static List<Path> jarFiles(Path folder) {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".jar"))
          .sorted()
          .toList();
    } catch (IOException | UncheckedIOException unreadable) {
      throw new SyncException(
          "Cannot read the plugin folder %s. Check its permissions.".formatted(folder), unreadable);
    }
  }
}
