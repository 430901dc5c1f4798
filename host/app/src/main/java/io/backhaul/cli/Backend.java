package io.backhaul.cli;

import io.backhaul.access.Account;
import io.backhaul.access.Audit;
import io.backhaul.access.Grant;
import io.backhaul.definition.DefinitionFile;
import io.backhaul.definition.Kind;
import io.backhaul.definition.Saved;
import io.backhaul.explain.Breakdown;
import io.backhaul.export.Exports;
import io.backhaul.plugin.PluginInfo;
import io.backhaul.run.Plan;
import io.backhaul.run.Run;
import io.backhaul.run.Trials;
import io.backhaul.sync.Scope;
import io.backhaul.warehouse.Ledger;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** What commands work on: the services of a home, or a host's API. Failures are SyncExceptions. */
interface Backend extends AutoCloseable {
  List<Saved> apply(DefinitionFile file);

  /** As YAML, with secrets masked. */
  String definitions(Optional<String> id);

  /** Returns a note on what had to be left behind. */
  Optional<String> delete(Kind kind, String id);

  /** Returns whether all passed. */
  boolean check(Optional<String> id, Consumer<Trials.Finding> report);

  Plan plan(String connection, Scope scope);

  void reset(String connection, Consumer<Ledger.Owed> owed);

  /** Queues a run, which the caller must {@link #finish}. */
  Run start(String connection, Scope scope);

  /** Likewise, one that releases a run's held deletes. */
  Run approve(String held);

  /** Returns once the run has ended. */
  Run finish(Run run);

  /** How a run stands while another thread finishes it. */
  Run latest(Run run);

  /** Cancels a run that another thread finishes. */
  void abandon(Run run);

  /** Returns once the run has ended. */
  Run cancel(String run);

  Breakdown errors(Run run);

  /** Newest first. */
  List<Run> runs(Optional<String> connection, int most);

  void export(String run, Exports.Options options, OutputStream out);

  void exportErrors(String connection, Exports.Options options, OutputStream out);

  List<PluginInfo> plugins();

  void enablePlugin(String id, boolean enabled);

  List<Account> accounts(Account.Sort sort);

  String createToken(String name, Grant grant);

  Account addUser(String name, Grant grant, String password);

  void setPassword(String user, String password);

  void remove(Account.Sort sort, String name);

  /** Newest first. */
  List<Audit.Entry> audit(int most);

  @Override
  void close();
}
