package io.backhaul.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.spi.Secret;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Clears text of secrets, in the forms in which a destination might echo them. Thread-safe. */
public final class Redactor {
  /** The most of an error that is kept. */
  private static final int MAX_REASON = 8_000;

  /** Older tokens have long been replaced, and a server may be issued thousands. */
  private static final int MOST_ISSUED = 16;

  private final Set<Secret> defined = new HashSet<>();
  private final Deque<Secret> issued = new ArrayDeque<>();
  private volatile List<Echo> echoes = List.of();

  public synchronized Redactor add(Collection<Secret> secrets) {
    if (defined.addAll(secrets)) {
      gather();
    }
    return this;
  }

  /** Credentials that came from signing in. */
  synchronized void addIssued(Collection<Secret> credentials) {
    issued.removeAll(credentials);
    issued.addAll(credentials);
    while (issued.size() > MOST_ISSUED) {
      issued.remove();
    }
    gather();
  }

  public String mask(String text) {
    String masked = text;
    for (Echo echo : echoes) {
      masked = echo.mask(masked);
    }
    return masked;
  }

  /** Masked, short enough to keep, and fit for any database's text column. */
  public String reason(String text) {
    String masked = mask(text);
    if (masked.length() > MAX_REASON) {
      masked = masked.substring(0, MAX_REASON) + "… [cut after 8,000 characters]";
    }
    // Encoding replaces half a surrogate pair.
    return new String(masked.replace('\0', '\uFFFD').getBytes(UTF_8), UTF_8);
  }

  private void gather() {
    echoes =
        Stream.concat(defined.stream(), issued.stream())
            // A header's value may be echoed without its scheme.
            .map(secret -> secret.reveal().replaceFirst("(?i)^(basic|bearer|token) +", ""))
            // One with placeholders is never sent as it is written.
            .flatMap(
                bare -> Stream.concat(Stream.of(bare), Stream.of(bare.split("\\{\\{[^{}]*}}"))))
            .flatMap(Echo::forms)
            .distinct()
            .sorted(Comparator.comparing(String::length).reversed())
            .map(Echo::new)
            .toList();
  }
}
