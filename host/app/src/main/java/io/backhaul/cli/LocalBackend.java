package io.backhaul.cli;

import io.backhaul.access.Account;
import io.backhaul.access.Audit;
import io.backhaul.access.Caller;
import io.backhaul.access.Grant;
import io.backhaul.definition.DefinitionFile;
import io.backhaul.definition.Kind;
import io.backhaul.definition.Saved;
import io.backhaul.explain.Breakdown;
import io.backhaul.export.Exports;
import io.backhaul.host.Host;
import io.backhaul.plugin.PluginInfo;
import io.backhaul.run.Plan;
import io.backhaul.run.Run;
import io.backhaul.run.Runs;
import io.backhaul.run.Trials;
import io.backhaul.run.Trigger;
import io.backhaul.sync.Scope;
import io.backhaul.warehouse.Ledger;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The services of a home, used in this process as its user. */
final class LocalBackend implements Backend {
  private final Host host;
  private final Caller user = Caller.commandLine();
  private boolean ran;

  LocalBackend(Host host) {
    this.host = host;
  }

  @Override
  public List<Saved> apply(DefinitionFile file) {
    return host.definitions().apply(file);
  }

  @Override
  public String definitions(Optional<String> id) {
    return id.map(host.definitions()::yaml).orElseGet(host.definitions()::yaml);
  }

  @Override
  public Optional<String> delete(Kind kind, String id) {
    if (kind == Kind.CONNECTION) {
      return host.states().delete(id);
    }
    host.definitions().delete(kind, id);
    return Optional.empty();
  }

  @Override
  public boolean check(Optional<String> id, Consumer<Trials.Finding> report) {
    return host.trials().check(id, report);
  }

  @Override
  public Plan plan(String connection, Scope scope) {
    Plan plan = host.trials().plan(connection, scope);
    host.audit().record(user, "rows.previewed", connection, "");
    return plan;
  }

  @Override
  public void reset(String connection, Consumer<Ledger.Owed> owed) {
    host.states().reset(connection, owed);
    host.audit().record(user, "connection.reset", connection, "");
  }

  @Override
  public Run start(String connection, Scope scope) {
    return host.runner().reserve(Trigger.of(connection, "cli", scope));
  }

  @Override
  public Run approve(String held) {
    return host.runner().reserve(Trigger.approving(host.runs().get(held), "cli"));
  }

  @Override
  public Run finish(Run run) {
    ran = true;
    return host.runner().drive(run);
  }

  @Override
  public Run latest(Run run) {
    return host.runs().get(run.id());
  }

  @Override
  public void abandon(Run run) {
    host.runner().abandon(run);
  }

  /** An interrupted run has no process to close it, so this one does. */
  @Override
  public Run cancel(String run) {
    return finish(host.runner().cancel(run));
  }

  @Override
  public Breakdown errors(Run run) {
    return host.explanations().breakdown(run, true);
  }

  @Override
  public List<Run> runs(Optional<String> connection, int most) {
    List<Run> runs = host.runs().list(Runs.Filter.of(connection), most);
    if (runs.isEmpty()) {
      // Refuses an id that nothing has.
      connection.ifPresent(id -> host.definitions().get(Kind.CONNECTION, id));
    }
    return runs;
  }

  /** Audited first, since even an export that fails may have shown rows. */
  @Override
  public void export(String id, Exports.Options options, OutputStream out) {
    Run run = host.runs().get(id);
    String rows = options.errorsOnly() ? "errors" : "all rows";
    host.audit().record(user, "rows.exported", run.id(), rows + " as " + options.format());
    host.exports().write(run, options, out);
  }

  @Override
  public void exportErrors(String connection, Exports.Options options, OutputStream out) {
    host.audit().record(user, "rows.exported", connection, "errors as " + options.format());
    host.exports().writeErrors(connection, options.format(), options.raw(), out);
  }

  @Override
  public List<PluginInfo> plugins() {
    return host.plugins().settled();
  }

  @Override
  public void enablePlugin(String id, boolean enabled) {
    host.plugins().setEnabled(user, id, enabled);
  }

  @Override
  public List<Account> accounts(Account.Sort sort) {
    return host.accounts().list(sort);
  }

  @Override
  public String createToken(String name, Grant grant) {
    return host.accounts().createToken(user, name, grant);
  }

  @Override
  public Account addUser(String name, Grant grant, String password) {
    return host.accounts().addUser(user, name, grant, password);
  }

  @Override
  public void setPassword(String name, String password) {
    host.accounts().setPassword(user, name, password);
  }

  @Override
  public void remove(Account.Sort sort, String name) {
    host.accounts().remove(user, sort, name);
  }

  @Override
  public List<Audit.Entry> audit(int most) {
    return host.audit().list(Optional.empty(), most);
  }

  /** Alerts go last, so that a slow receiver holds up neither the run nor its output. */
  @Override
  public void close() {
    if (ran) {
      host.alerts().flush();
    }
    host.close();
  }
}
