package io.backhaul.histories;

import static io.backhaul.sql.store.Tables.RUN;

import io.backhaul.acceptance.Rig;
import io.backhaul.definition.Definitions;
import io.backhaul.delivery.DestinationClients;
import io.backhaul.run.Engine;
import io.backhaul.run.Runner;
import io.backhaul.run.Runs;
import io.backhaul.store.Home;
import io.backhaul.store.SecretKey;
import io.backhaul.store.Store;
import java.util.Map;

/** A home and the process that works on it. Plugins are shared, as loading them is slow. */
final class Worker implements AutoCloseable {
  final Definitions definitions;
  final Runs runs;
  private final Engine engine;
  volatile Runner runner;

  Worker(Rig rig, String name) {
    Home home = Home.open(rig.folder.resolve(name));
    Store store = Store.open(home);
    definitions =
        new Definitions(store, new SecretKey(home, Map.of()), rig.host().plugins(), rig.clock);
    runs = new Runs(store, rig.clock);
    engine =
        new Engine(home, store, definitions, new DestinationClients(store, rig.clock), rig.clock);
    runner = new Runner(engine, runs);
  }

  /** From now on nothing that the process writes reaches the store, as if it had been killed. */
  void silence() {
    engine
        .store()
        .write(
            sql ->
                sql.update(RUN)
                    .set(RUN.OWNER, "killed")
                    .set(RUN.SEEN_AT, System.currentTimeMillis())
                    .where(RUN.FINISHED_AT.isNull())
                    .execute());
  }

  /** Starts a new process, late enough that the old one's runs count as abandoned. */
  void restart() {
    runner.close();
    engine
        .store()
        .write(
            sql -> sql.update(RUN).set(RUN.SEEN_AT, 0L).where(RUN.FINISHED_AT.isNull()).execute());
    runner = new Runner(engine, runs);
  }

  @Override
  public void close() {
    runner.close();
    engine.clients().close();
    engine.store().close();
  }
}
