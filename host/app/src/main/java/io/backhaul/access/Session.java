package io.backhaul.access;

import io.backhaul.spi.Secret;
import java.time.Duration;

/** A browser's sign-in, known by the secret in its cookie. */
public record Session(Secret cookie, Caller caller) {
  public static final Duration LIFETIME = Duration.ofHours(12);

  /** What a page must send with each write. Another site can neither read nor derive it. */
  public String csrfToken() {
    return Hashes.quick("csrf:" + cookie.reveal());
  }

  public boolean acceptsCsrfToken(String given) {
    return Hashes.same(given, csrfToken());
  }
}
