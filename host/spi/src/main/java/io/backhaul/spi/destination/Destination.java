package io.backhaul.spi.destination;

import io.backhaul.spi.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One service and its credentials. Thread-safe, and holds nothing that needs closing. */
public interface Destination {
  /**
   * Gives the headers that the host adds to every request. The host keeps them for their lifetime,
   * asks once more after a 401, and never asks twice at the same time.
   *
   * @param http sends without credentials, and keeps no record of the exchange
   * @throws io.backhaul.spi.SyncException if the service refuses to sign us in
   */
  default Credentials signIn(Http http) {
    return Credentials.fixed(Map.of());
  }

  /**
   * The time between requests that an answer says the service allows. The host then spaces the
   * requests of all the destination's connections a little further apart than that.
   */
  default Optional<Duration> allowedInterval(Response answer) {
    return Optional.empty();
  }

  /**
   * Finds out whether the service can be reached and accepts the credentials, changing nothing.
   *
   * @return what was found, in a few words
   * @throws io.backhaul.spi.SyncException if a run could not succeed
   */
  String check(Http http);

  /**
   * What a target's {@code object} can name, for the web UI. Empty if there is no such choice.
   *
   * @param http tries again by itself while the service is busy or failing
   * @throws io.backhaul.spi.SyncException if the service will not say
   */
  default List<RemoteObject> objects(Http http) {
    return List.of();
  }

  /**
   * The fields of one of the {@link #objects}, for the web UI's mapper.
   *
   * @param http tries again by itself while the service is busy or failing
   * @throws io.backhaul.spi.SyncException if there is no such object, or the service will not say
   */
  default List<RemoteField> fields(String object, Http http) {
    return List.of();
  }

  /**
   * Checks a connection's target, without contacting anything.
   *
   * @throws io.backhaul.spi.InvalidSettingsException listing every mistake
   */
  Target target(Settings settings);
}
