package io.backhaul.cli;

import static io.backhaul.cli.RemoteHost.path;

import io.backhaul.access.Account;
import io.backhaul.access.Audit;
import io.backhaul.access.Grant;
import io.backhaul.definition.DefinitionFile;
import io.backhaul.definition.Kind;
import io.backhaul.definition.Saved;
import io.backhaul.explain.Breakdown;
import io.backhaul.export.Exports;
import io.backhaul.json.Records;
import io.backhaul.plugin.PluginInfo;
import io.backhaul.run.Plan;
import io.backhaul.run.Run;
import io.backhaul.run.Trials;
import io.backhaul.spi.SyncException;
import io.backhaul.sync.Scope;
import io.backhaul.warehouse.Ledger;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** A host's API, used as the holder of a token. */
final class RemoteBackend implements Backend {
  private static final int PAGE = 1000;

  private final RemoteHost host;
  private final Patience patience;

  /** What the last poll said, so that showing progress takes no request of its own. */
  private volatile Optional<Run> polled = Optional.empty();

  RemoteBackend(RemoteHost host, Patience patience) {
    this.host = host;
    this.patience = patience;
  }

  @Override
  public List<Saved> apply(DefinitionFile file) {
    return each(
        host.json(host.request("POST", "/definitions", file.toJson())), "items", Saved.class);
  }

  @Override
  public String definitions(Optional<String> id) {
    return host.text(prompt("GET", "/definitions" + only(id)));
  }

  @Override
  public Optional<String> delete(Kind kind, String id) {
    JsonObject answer = host.json(host.request("DELETE", path("/%s/%s", kind.plural(), id)));
    return Optional.ofNullable(answer.getString("note", null));
  }

  @Override
  public boolean check(Optional<String> id, Consumer<Trials.Finding> report) {
    JsonObject answer = host.json(host.request("POST", "/definitions/check" + only(id)));
    each(answer, "findings", Trials.Finding.class).forEach(report);
    return answer.getBoolean("ok");
  }

  @Override
  public Plan plan(String connection, Scope scope) {
    return read(
        host.request("POST", path("/connections/%s/plan", connection), flags(scope)), Plan.class);
  }

  @Override
  public void reset(String connection, Consumer<Ledger.Owed> owed) {
    JsonObject answer = host.json(host.request("POST", path("/connections/%s/reset", connection)));
    owed.accept(
        new Ledger.Owed(
            answer.getJsonNumber("owed_upserts").longValue(),
            answer.getJsonNumber("owed_deletes").longValue()));
  }

  @Override
  public Run start(String connection, Scope scope) {
    return once(host.request("POST", path("/connections/%s/runs", connection), flags(scope)));
  }

  @Override
  public Run approve(String held) {
    return once(host.request("POST", path("/runs/%s/approve", held)));
  }

  @Override
  public Run finish(Run run) {
    Run latest = run;
    while (!latest.status().ended()) {
      try {
        latest = insist(prompt("GET", path("/runs/%s?wait=1", run.id())), Run.class);
      } catch (RemoteException e) {
        throw new SyncException(
            "%s Run %s may still be going on.".formatted(e.getMessage(), run.id()), e);
      }
      polled = Optional.of(latest);
    }
    return latest;
  }

  @Override
  public Run latest(Run run) {
    return polled.orElse(run);
  }

  @Override
  public void abandon(Run run) {
    patience.shorten();
    requestCancel(run.id());
  }

  @Override
  public Run cancel(String run) {
    return finish(requestCancel(run));
  }

  @Override
  public Breakdown errors(Run run) {
    return insist(prompt("GET", path("/runs/%s/errors", run.id())), Breakdown.class);
  }

  @Override
  public List<Run> runs(Optional<String> connection, int most) {
    return pages(
        connection.map(id -> path("/connections/%s/runs", id)).orElse("/runs"), most, Run.class);
  }

  @Override
  public void export(String run, Exports.Options options, OutputStream out) {
    download(
        path("/runs/%s/export?rows=%s&", run, options.errorsOnly() ? "errors" : "all"),
        options,
        out);
  }

  @Override
  public void exportErrors(String connection, Exports.Options options, OutputStream out) {
    download(path("/connections/%s/errors/export?", connection), options, out);
  }

  @Override
  public List<PluginInfo> plugins() {
    return each(host.json(prompt("GET", "/plugins")), "items", PluginInfo.class);
  }

  @Override
  public void enablePlugin(String id, boolean enabled) {
    host.json(prompt("POST", path("/plugins/%s/%s", id, enabled ? "enable" : "disable")));
  }

  @Override
  public List<Account> accounts(Account.Sort sort) {
    return each(host.json(prompt("GET", path("/%ss", Records.word(sort)))), "items", Account.class);
  }

  @Override
  public String createToken(String name, Grant grant) {
    return create(
            "/tokens",
            Map.of(
                "name",
                name,
                "role",
                grant.role(),
                "sources",
                grant.sources(),
                "connections",
                grant.connections()))
        .getString("token");
  }

  @Override
  public Account addUser(String name, Grant grant, String password) {
    JsonObject added =
        create(
            "/users",
            Map.of(
                "name",
                name,
                "role",
                grant.role(),
                "sources",
                grant.sources(),
                "password",
                password));
    return Records.read(added, Account.class);
  }

  @Override
  public void setPassword(String user, String password) {
    host.json(host.request("PUT", path("/users/%s/password", user), Map.of("password", password)));
  }

  @Override
  public void remove(Account.Sort sort, String name) {
    host.json(prompt("DELETE", path("/%ss/%s", Records.word(sort), name)));
  }

  @Override
  public List<Audit.Entry> audit(int most) {
    return pages("/audit", most, Audit.Entry.class);
  }

  @Override
  public void close() {}

  /** However often the request has to be repeated, its key gives one run. */
  private Run once(HttpRequest.Builder trigger) {
    return insist(
        trigger
            .header("Idempotency-Key", UUID.randomUUID().toString())
            .timeout(RemoteHost.PROMPTLY),
        Run.class);
  }

  private Run requestCancel(String run) {
    return insist(prompt("POST", path("/runs/%s/cancel", run)), Run.class);
  }

  /** A name that is taken is the user's mistake, unlike other conflicts. */
  private JsonObject create(String path, Map<String, Object> account) {
    try {
      return host.json(host.request("POST", path, account));
    } catch (RemoteException e) {
      throw e.status == 409 ? new RemoteException(422, String.valueOf(e.getMessage())) : e;
    }
  }

  private void download(String start, Exports.Options options, OutputStream out) {
    String path = start + path("format=%s&raw=%s", Records.word(options.format()), options.raw());
    try (InputStream rows = host.open(host.request("GET", path))) {
      rows.transferTo(out);
      out.flush();
    } catch (IOException e) {
      throw new SyncException("The export is incomplete: " + e.getMessage(), e);
    }
  }

  private <T extends Record> List<T> pages(String path, int most, Class<T> type) {
    List<T> items = new ArrayList<>();
    for (Optional<String> cursor = Optional.of(""); cursor.isPresent() && items.size() < most; ) {
      int limit = Math.min(PAGE, most - items.size());
      JsonObject page = host.json(prompt("GET", path + "?limit=" + limit + cursor.get()));
      items.addAll(each(page, "items", type));
      cursor = Optional.ofNullable(page.getString("next", null)).map(it -> path("&cursor=%s", it));
    }
    return items;
  }

  private HttpRequest.Builder prompt(String method, String path) {
    return host.request(method, path).timeout(RemoteHost.PROMPTLY);
  }

  private <T extends Record> T insist(HttpRequest.Builder request, Class<T> type) {
    return patience.repeat(() -> read(request, type));
  }

  private <T extends Record> T read(HttpRequest.Builder request, Class<T> type) {
    return Records.read(host.json(request), type);
  }

  private static <T extends Record> List<T> each(JsonObject answer, String key, Class<T> type) {
    return answer.getJsonArray(key).stream().map(it -> Records.read(it, type)).toList();
  }

  private static String only(Optional<String> id) {
    return id.map(it -> path("?id=%s", it)).orElse("");
  }

  private static Map<String, Boolean> flags(Scope scope) {
    return Map.of("full", scope == Scope.FULL, "baseline", scope == Scope.BASELINE);
  }
}
