package io.backhaul.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.Properties;

/** Files on the class path. */
final class Resources {
  private Resources() {}

  /** The folder of a WebJar's files, whose name has the version that the build chose. */
  static String webjar(String group, String artifact) {
    Properties pom = new Properties();
    try {
      pom.load(
          new StringReader(
              text("/META-INF/maven/%s/%s/pom.properties".formatted(group, artifact))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return "/META-INF/resources/webjars/" + artifact + "/" + pom.getProperty("version");
  }

  static String text(String name) {
    try (InputStream in = requireNonNull(Resources.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
