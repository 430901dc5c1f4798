package io.backhaul.demo;

import io.backhaul.api.Server;
import io.backhaul.export.Exports;
import io.backhaul.fakes.hubspot.HubSpotAccount;
import io.backhaul.host.Host;
import io.backhaul.run.Run;
import io.backhaul.run.Trigger;
import io.backhaul.spi.Json;
import io.backhaul.spi.SyncException;
import io.backhaul.store.Home;
import io.backhaul.sync.Scope;
import jakarta.json.JsonObject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Syncs a sample warehouse to a sample API and a fake HubSpot, in a home that it then removes. */
public final class Demo {
  /** Whoever watches the demo. */
  public interface Audience {
    void say(String text);

    /** The failures are the run's rejected, invalid and skipped rows, as an export has them. */
    void show(Run run, List<JsonObject> failures);
  }

  private static final String CONNECTION = "customers";
  private static final int DAYS = 6;

  private final String adminToken = UUID.randomUUID().toString();
  private final Function<Home, List<Path>> pluginFolders;
  private final Audience audience;

  public Demo(Function<Home, List<Path>> pluginFolders, Audience audience) {
    this.pluginFolders = pluginFolders;
    this.audience = audience;
  }

  /** With a port, it serves the API after the syncs, until the process is told to stop. */
  public void run(OptionalInt port) {
    try (Shutdown shutdown = new Shutdown()) {
      try {
        run(port, shutdown);
      } catch (IOException | SQLException | SyncException e) {
        // Ctrl-C also reaches the programs that set up PostgreSQL, which then fail.
        if (!shutdown.requested()) {
          throw e instanceof SyncException explained
              ? explained
              : new SyncException("The demo cannot continue: " + e, e);
        }
      }
    }
  }

  private void run(OptionalInt port, Shutdown shutdown) throws IOException, SQLException {
    audience.say("Starting PostgreSQL with sample customers, a sample CRM and a fake HubSpot.");
    try (Scratch scratch = new Scratch();
        SampleWarehouse warehouse = new SampleWarehouse(scratch.path);
        SampleCrm crm = new SampleCrm();
        SampleHubSpot hubSpot = new SampleHubSpot();
        Host host = open(Home.open(scratch.path.resolve("home")));
        Server server = serve(host, port)) {
      warehouse.run("customers.sql");
      Path file = scratch.path.resolve("definitions.yaml");
      host.definitions()
          .apply(
              Files.writeString(file, Resources.text("definitions.yaml")),
              Map.of(
                  "WAREHOUSE_URL",
                  warehouse.url(),
                  "CRM_URL",
                  crm.url(),
                  "CRM_TOKEN",
                  crm.token,
                  "HUBSPOT_URL",
                  hubSpot.url(),
                  "HUBSPOT_KEY",
                  HubSpotAccount.KEY));
      if (shutdown.requested()) {
        return;
      }
      audience.say("\nThe first run mirrors every customer to the CRM.");
      sync(host, CONNECTION);

      audience.say(
          "\nNow some customers upgrade, sign up or leave, and the address of 417 is corrected."
              + "\nThe second run sends only those changes, and tries the rejected rows again.");
      warehouse.run("changes.sql");
      Run second = sync(host, CONNECTION);
      mirrorTrials(host, warehouse);

      if (server != null && !shutdown.requested()) {
        audience.say("\nA few more runs, and a load that goes wrong, leave something to explore.");
        addHistory(host, warehouse);
        audience.say(invitation(server, warehouse, crm, second, file));
        shutdown.await();
      }
    }
  }

  /** The user's environment is left out, since it may name their own key and store. */
  private Host open(Home home) {
    return Host.open(home, pluginFolders.apply(home), Map.of(), Clock.systemUTC());
  }

  private @Nullable Server serve(Host host, OptionalInt port) {
    Map<String, String> environment = Map.of("BACKHAUL_ADMIN_TOKEN", adminToken);
    return port.isPresent()
        ? Server.start(host, environment, "127.0.0.1", port.getAsInt(), announcement -> {})
        : null;
  }

  private void mirrorTrials(Host host, SampleWarehouse warehouse) throws IOException, SQLException {
    audience.say("\nAnother connection mirrors people on a trial to HubSpot's contacts, by email.");
    warehouse.run("trials.sql");
    sync(host, "trials");
    audience.say("\nTwo trials end. Only the contact that Backhaul created is deleted.");
    warehouse.run("ended-trials.sql");
    sync(host, "trials");
  }

  private static void addHistory(Host host, SampleWarehouse warehouse)
      throws IOException, SQLException {
    for (int day = 0; day < DAYS; day++) {
      warehouse.run("another-day.sql");
      drive(host, CONNECTION);
    }
    for (String script : List.of("leads.sql", "half-a-load.sql")) {
      warehouse.run(script);
      drive(host, "leads");
    }
  }

  private static Run drive(Host host, String connection) {
    Run run =
        host.runner().drive(host.runner().reserve(Trigger.of(connection, "cli", Scope.NORMAL)));
    if (run.error().isPresent()) {
      throw new SyncException("The demo's run failed: " + run.error().get());
    }
    return run;
  }

  private Run sync(Host host, String connection) {
    Run run = drive(host, connection);
    ByteArrayOutputStream rows = new ByteArrayOutputStream();
    boolean errorsSuffice = run.counts().skipped() == 0;
    host.exports().write(run, new Exports.Options(Exports.Format.JSON, errorsSuffice, false), rows);
    audience.show(
        run,
        Json.parse(rows.toByteArray()).asJsonArray().getValuesAs(JsonObject.class).stream()
            .filter(row -> !row.getString("status").equals("succeeded"))
            .toList());
    return run;
  }

  private String invitation(
      Server server, SampleWarehouse warehouse, SampleCrm crm, Run run, Path file) {
    return """

        Backhaul is serving at {api}, with the admin token {token}
        Its definitions are in {file}

        Change a customer, trigger a run, and see the contact in the CRM:
          psql {warehouse} -c "update customers set seats = 99 where id = 7"
          curl -X POST -H 'Authorization: Bearer {token}' {api}/api/v1/connections/customers/runs
          curl -H 'Authorization: Bearer {crm token}' {crm}/contacts/7

        Export the second run:
          curl -H 'Authorization: Bearer {token}' '{api}/api/v1/runs/{run}/export?format=csv'

        Ask the warehouse what happened to a row:
          psql {warehouse} -c "select sync_run_id, operation, outcome, error_reason from _backhaul.sync_log where primary_key = '417' order by 1"

        Open the web UI with this link, which signs in once. After that, use the admin token.
          {api}/#code={code}

        Ctrl-C stops the demo and removes its data."""
        .replace("{api}", server.url())
        .replace("{code}", server.mintSignInCode())
        .replace("{token}", adminToken)
        .replace("{warehouse}", warehouse.url())
        .replace("{crm}", crm.url())
        .replace("{crm token}", crm.token)
        .replace("{run}", run.id())
        .replace("{file}", file.toString());
  }
}
