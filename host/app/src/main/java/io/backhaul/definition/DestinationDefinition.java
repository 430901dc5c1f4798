package io.backhaul.definition;

import io.backhaul.spi.Secret;
import io.backhaul.spi.destination.Destination;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A stored destination, configured by its plugin.
 *
 * @param digest changes whenever the definition does
 * @param secrets every secret value in the definition
 * @param caCertificate PEM text of authorities to trust besides the JVM's
 */
public record DestinationDefinition(
    String id,
    String type,
    boolean enabled,
    String digest,
    Destination service,
    List<Secret> secrets,
    Limits limits,
    Optional<String> caCertificate) {

  /**
   * How hard the destination may be driven.
   *
   * @param requestInterval the least time between requests, from {@code rate_limit}
   * @param backoff the wait before a second attempt, which doubles for each later one
   * @param maxWait the longest Retry-After that a run sits out
   */
  public record Limits(
      int concurrency,
      Optional<Duration> requestInterval,
      Duration timeout,
      int maxAttempts,
      Duration backoff,
      Duration maxWait) {}
}
