package io.backhaul.plugins.snowflake;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.spi.SyncException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Private keys as people paste them: indented, on one line, or with \n typed out. */
final class PrivateKeys {
  static final String EXPECTED =
      "a PEM private key, from -----BEGIN PRIVATE KEY----- or -----BEGIN ENCRYPTED PRIVATE KEY----- to its END line";

  private static final Pattern PEM =
      Pattern.compile(
          "-----BEGIN ((?:ENCRYPTED |RSA )?PRIVATE KEY)-----([A-Za-z0-9+/=\\s]++)-----END \\1-----");

  private PrivateKeys() {}

  /** The Base64 of a clean PEM file, which is how the driver takes a key. */
  static Optional<String> forDriver(String text) {
    Matcher pem = PEM.matcher(text.replace("\\r", " ").replace("\\n", " "));
    if (!pem.find()) {
      return Optional.empty();
    }
    String clean =
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
            .formatted(pem.group(1), pem.group(2).replaceAll("\\s", ""));
    return Optional.of(Base64.getEncoder().encodeToString(clean.getBytes(UTF_8)));
  }

  /** Read at each login, so that a key can be rotated under a running server. */
  static String read(String file) {
    try (InputStream bytes = Files.newInputStream(Path.of(file))) {
      return forDriver(new String(bytes.readNBytes(1 << 16), UTF_8))
          .orElseThrow(
              () ->
                  new SyncException(
                      "The private_key_file %s does not hold %s.".formatted(file, EXPECTED)));
    } catch (IOException | InvalidPathException e) {
      throw new SyncException(
          "Cannot read the private_key_file %s. Check its path and permissions.".formatted(file),
          e);
    }
  }
}
