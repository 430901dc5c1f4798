package io.backhaul.sync;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;

/** URLs that the JDK's HTTP client can call. */
public final class HttpUrl {
  private HttpUrl() {}

  /** Empty too if it names a user, whom the client would not sign in as. */
  public static Optional<URI> parse(String text) {
    try {
      return Optional.of(new URI(text.strip()))
          .filter(url -> String.valueOf(url.getScheme()).matches("(?i)https?"))
          .filter(
              url -> url.getHost() != null && url.getUserInfo() == null && url.getPort() <= 65_535);
    } catch (URISyntaxException e) {
      return Optional.empty();
    }
  }
}
