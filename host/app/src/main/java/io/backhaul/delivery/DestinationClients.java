package io.backhaul.delivery;

import io.backhaul.definition.DestinationDefinition;
import io.backhaul.plugin.PluginVersion;
import io.backhaul.store.Store;
import io.backhaul.threads.Ticker;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one client for each destination, and replaces it when the definition or its plugin changes.
 */
public final class DestinationClients implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DestinationClients.class);

  private final Store store;
  private final Clock clock;
  private final Ticker sweeping;
  private final Ticker sharing;
  private final Map<String, DestinationClient> newest = new HashMap<>();
  private final Map<DestinationClient, Integer> users = new HashMap<>();
  private final Map<String, RequestCounts> requests = new HashMap<>();

  public DestinationClients(Store store, Clock clock) {
    this.store = store;
    this.clock = clock;
    sweeping =
        new Ticker("sweeper", failure -> LOG.warn("Cannot end an overdue request", failure))
            .every(Duration.ofMillis(50), () -> all().forEach(client -> client.wire.sweep()));
    sharing =
        new Ticker(
                "sharer",
                failure -> LOG.warn("Cannot share a destination's limits: {}", failure.toString()))
            .every(Duration.ofMillis(200), () -> all().forEach(client -> client.throttle.tick()))
            .every(Duration.ofMillis(200), this::dropRetired);
  }

  /** Lends the destination's client for as long as the work takes. */
  public <T> T using(DestinationDefinition destination, Function<DestinationClient, T> work) {
    return lend(borrow(destination), work);
  }

  /** Likewise for a definition that is not saved, which must not displace the stored one's. */
  public <T> T trying(DestinationDefinition draft, Function<DestinationClient, T> work) {
    DestinationClient client = new DestinationClient(draft, new RequestCounts(), store, clock);
    count(client, 1);
    return lend(client, work);
  }

  public synchronized RequestCounts requests(String destination) {
    return requests.computeIfAbsent(destination, id -> new RequestCounts());
  }

  private <T> T lend(DestinationClient client, Function<DestinationClient, T> work) {
    try {
      return work.apply(client);
    } finally {
      count(client, -1);
    }
  }

  @Override
  public void close() {
    sweeping.close();
    sharing.close();
    all().forEach(DestinationClient::close);
  }

  private synchronized DestinationClient borrow(DestinationDefinition destination) {
    DestinationClient client = newest.get(destination.id());
    if (client == null
        || !client.definition.digest().equals(destination.digest())
        || !plugin(client.definition).equals(plugin(destination))) {
      DestinationClient replaced = client;
      client = new DestinationClient(destination, requests(destination.id()), store, clock);
      newest.put(destination.id(), client);
      if (replaced != null) {
        count(replaced, 0);
      }
    }
    count(client, 1);
    return client;
  }

  /** An idle client would keep its plugin from being unloaded. */
  private synchronized void dropRetired() {
    for (DestinationClient client : List.copyOf(newest.values())) {
      if (plugin(client.definition).retired()) {
        newest.remove(client.definition.id());
        count(client, 0);
      }
    }
  }

  private static PluginVersion plugin(DestinationDefinition destination) {
    return PluginVersion.of(destination.service());
  }

  private synchronized void count(DestinationClient client, int change) {
    if (users.merge(client, change, Integer::sum) == 0 && !newest.containsValue(client)) {
      users.remove(client);
      client.close();
    }
  }

  private synchronized List<DestinationClient> all() {
    return List.copyOf(users.keySet());
  }
}
