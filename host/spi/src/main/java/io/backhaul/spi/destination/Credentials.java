package io.backhaul.spi.destination;

import io.backhaul.spi.Secret;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * Headers that sign a request in. The host masks their values wherever they turn up.
 *
 * @param lifetime how long they last, if the service said
 */
public record Credentials(Map<String, Secret> headers, Optional<Duration> lifetime) {
  public Credentials {
    headers = Map.copyOf(headers);
  }

  public static Credentials fixed(Map<String, Secret> headers) {
    return new Credentials(headers, Optional.empty());
  }
}
