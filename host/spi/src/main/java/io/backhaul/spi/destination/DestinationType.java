package io.backhaul.spi.destination;

import io.backhaul.spi.Setting;
import io.backhaul.spi.Settings;
import java.util.List;
import org.pf4j.ExtensionPoint;

/**
 * A kind of service. A plugin translates and reports: the host owns batching, concurrency, retries,
 * rate limits, TLS, proxies and redaction. One instance serves every thread.
 *
 * <p>A run uses what these calls gave, in this order: {@link #configure}, {@link
 * Destination#target}, {@link Target#open}, {@link Target#checkFields}, {@link Target#write} for
 * each batch, and {@link Target#finish}. {@link Destination#signIn} comes before the first request,
 * and on any thread. The first two are also called to validate definitions, so they must be quick.
 */
public interface DestinationType extends ExtensionPoint {
  int USUAL_CONCURRENCY = 8;

  /** What a definition's {@code type} says. */
  String name();

  /** The keys of a definition, apart from those that the host gives every destination. */
  List<Setting> settings();

  /** The keys of a connection's {@code target}. */
  List<Setting> targetSettings();

  /** The requests in flight, for a destination that does not say. */
  default int concurrency() {
    return USUAL_CONCURRENCY;
  }

  /**
   * Checks the settings against each other, without contacting anything.
   *
   * @throws io.backhaul.spi.InvalidSettingsException listing every mistake
   */
  Destination configure(Settings settings);
}
