package io.backhaul.plugins.crm;

import io.backhaul.spi.Settings;
import io.backhaul.spi.destination.Credentials;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.RemoteObject;
import io.backhaul.spi.destination.Response;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** One CRM's API, as a destination's settings describe it. Thread-safe. */
public interface Crm {
  /**
   * Whose records these are.
   *
   * @param id the CRM's own id of the account
   * @param user who is signed in, as the CRM names a record's creator. Empty if it will not say
   */
  record Account(String id, String user) {}

  /** As messages spell it. */
  String name();

  /** As {@link Destination#signIn}. */
  Credentials signIn(Http http);

  /** Asks the CRM, which also proves the credentials. */
  Account account(Http http);

  List<RemoteObject> objects(Http http);

  /**
   * Asks the CRM about an object, named in any letter case.
   *
   * @throws SyncException if there is no such object
   */
  Schema describe(String object, Http http);

  /** What an answer says of the daily quota. */
  Optional<Quota.Usage> usage(Response answer);

  /** As {@link Destination#allowedInterval}. */
  default Optional<Duration> allowedInterval(Response answer) {
    return Optional.empty();
  }

  /**
   * The records of one object, for one run. Contacts nothing.
   *
   * @param target the connection's target, with this CRM's own keys
   */
  Records records(Account account, Schema schema, Field match, Settings target);
}
