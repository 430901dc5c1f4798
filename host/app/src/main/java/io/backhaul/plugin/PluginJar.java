package io.backhaul.plugin;

import io.backhaul.spi.Spi;
import io.backhaul.spi.SyncException;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.module.ModuleDescriptor.Version;
import java.nio.file.Path;
import java.util.Optional;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipException;
import org.pf4j.ManifestPluginDescriptorFinder;

/** A JAR that says it is a plugin. None of its code has run. */
record PluginJar(Path file, String id, Version version, String requires) {
  private static final Pattern SPI_VERSION =
      Pattern.compile("(?:>= ?)?([0-9]{1,6})\\.([0-9]{1,6})(?:\\.[0-9]+)?");

  static PluginJar read(Path file) {
    Attributes manifest = manifest(file);
    String id = attribute(manifest, ManifestPluginDescriptorFinder.PLUGIN_ID);
    if (id.isEmpty()) {
      throw new SyncException(
          "It is not a plugin, as its manifest has no Plugin-Id. Remove it from the folder.");
    }
    String version = attribute(manifest, ManifestPluginDescriptorFinder.PLUGIN_VERSION);
    String requires = attribute(manifest, ManifestPluginDescriptorFinder.PLUGIN_REQUIRES);
    try {
      return new PluginJar(file, id, Version.parse(version), requires);
    } catch (IllegalArgumentException malformed) {
      throw new SyncException("Its manifest needs a Plugin-Version such as 1.0.0.", malformed);
    }
  }

  void checkCompatible() {
    Matcher needed = SPI_VERSION.matcher(requires);
    Matcher ours = SPI_VERSION.matcher(Spi.VERSION);
    if (!needed.matches() || !ours.matches()) {
      throw new SyncException(
          "Its manifest needs a Plugin-Requires that names the SPI version it was built for, such as %s."
              .formatted(Spi.VERSION));
    }
    if (part(needed, 1) != part(ours, 1) || part(needed, 2) > part(ours, 2)) {
      throw new SyncException(
          "It requires SPI %s, but this Backhaul has SPI %s. Use a build of the plugin made for %s."
              .formatted(requires, Spi.VERSION, Spi.VERSION));
    }
  }

  /** A damaged class would otherwise go unnoticed until a run needed it. */
  void checkIntact() {
    try (JarFile jar = new JarFile(file.toFile(), false)) {
      for (JarEntry entry : jar.stream().toList()) {
        try (var bytes = new CheckedInputStream(jar.getInputStream(entry), new CRC32())) {
          bytes.transferTo(OutputStream.nullOutputStream());
          if (bytes.getChecksum().getValue() != entry.getCrc()) {
            throw new ZipException(entry.getName() + " is damaged");
          }
        }
      }
    } catch (IOException damaged) {
      throw unreadable(damaged);
    }
  }

  private static int part(Matcher version, int group) {
    return Integer.parseInt(version.group(group));
  }

  private static Attributes manifest(Path file) {
    try (JarFile jar = new JarFile(file.toFile())) {
      Manifest manifest = jar.getManifest();
      return manifest == null ? new Attributes() : manifest.getMainAttributes();
    } catch (IOException | IllegalArgumentException damaged) {
      throw unreadable(damaged);
    }
  }

  private static SyncException unreadable(Exception cause) {
    return new SyncException(
        "It cannot be read as a JAR (%s). Unless it is still being copied, copy it again."
            .formatted(cause.getMessage()),
        cause);
  }

  private static String attribute(Attributes manifest, String name) {
    return Optional.ofNullable(manifest.getValue(name)).orElse("").strip();
  }
}
