package io.backhaul.plugins.crm;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.backhaul.spi.destination.Http;
import java.time.Duration;
import java.util.Locale;

/** Keeps what CRMs said of their objects for a few minutes. One serves a destination type. */
public final class Schemas {
  /** With the user, since what a CRM shows depends on who asks. */
  private record Key(Crm.Account account, String object) {}

  private final Cache<Key, Schema> cache =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofMinutes(5)).maximumSize(200).build();

  Schema recent(Crm crm, Crm.Account account, String object, Http http) {
    // Not a loading call, which would make one run wait for another's request.
    Schema known = cache.getIfPresent(key(account, object));
    return known == null ? fresh(crm, account, object, http) : known;
  }

  Schema fresh(Crm crm, Crm.Account account, String object, Http http) {
    Schema schema = crm.describe(object, http);
    cache.put(key(account, object), schema);
    return schema;
  }

  private static Key key(Crm.Account account, String object) {
    return new Key(account, object.toLowerCase(Locale.ROOT));
  }
}
