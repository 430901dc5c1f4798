package io.backhaul.definition;

import io.backhaul.host.Host;
import io.backhaul.store.Home;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;

/** A valid file of definitions, whose addresses nothing ever contacts. */
final class Sample {
  static final Path DISTRIBUTION = Path.of(System.getProperty("backhaul.distribution"));
  static final Path BUNDLED = DISTRIBUTION.resolve("plugins");
  static final Map<String, String> ENVIRONMENT =
      Map.of("PGPASSWORD", "hunter2-pg", "APP_TOKEN", "hunter2-app");

  /** Ends within the connection, so that a test can append keys to it. */
  static final String YAML =
      """
      sources:
        warehouse:
          type: postgres
          host: warehouse.invalid
          database: analytics
          user: backhaul
          password: "${PGPASSWORD}"
      destinations:
        app:
          type: http
          base_url: https://app.invalid
          auth: {type: bearer, token: "${APP_TOKEN}"}
      connections:
        customers:
          source: warehouse
          table: public.customers
          primary_key: id
          destination: app
          target:
            upsert: {path: /customers, headers: {X-Api-Key: hunter2-target}}
      """;

  private Sample() {}

  static String withConnection(String keys) {
    return YAML + keys.indent(4);
  }

  static String withDestination(String keys) {
    return YAML.replace("connections:", keys.indent(4) + "connections:");
  }

  static Host host(Path home, Path... pluginFolders) {
    return Host.open(Home.open(home), List.of(pluginFolders), Map.of(), Clock.systemUTC());
  }

  static List<Saved> apply(Host host, String yaml) {
    try {
      Path file = Files.writeString(host.home().scratch().resolve("f.yaml"), yaml);
      return host.definitions().apply(file, ENVIRONMENT);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
