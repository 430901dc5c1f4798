package io.backhaul.run;

import io.backhaul.access.Caller;
import io.backhaul.definition.Kind;
import io.backhaul.definition.Pipeline;
import io.backhaul.spi.SyncException;
import io.backhaul.threads.Stop;
import io.backhaul.warehouse.Fence;
import io.backhaul.warehouse.Ledger;
import io.backhaul.warehouse.Warehouse;
import java.util.Optional;
import java.util.function.Consumer;

/** Changes to a connection's state other than a run. None can happen during one. */
public final class States {
  private final Engine engine;
  private final Runner runner;

  public States(Engine engine, Runner runner) {
    this.engine = engine;
    this.runner = runner;
  }

  /** Forgets the state, after saying what is still owed. */
  public void reset(String connection, Consumer<Ledger.Owed> before) {
    if (!with(
        engine.definitions().pipeline(connection),
        ledger -> {
          before.accept(ledger.owed());
          ledger.reset();
        })) {
      before.accept(new Ledger.Owed(0, 0));
    }
  }

  /** As the command line's user. */
  public Optional<String> delete(String connection) {
    return delete(connection, Caller.commandLine());
  }

  /** Deletes a connection with its tables and views. Says so if those had to be left behind. */
  public Optional<String> delete(String connection, Caller caller) {
    engine.definitions().requireUnused(Kind.CONNECTION, connection);
    Optional<String> leftBehind = Optional.empty();
    try {
      with(engine.definitions().pipeline(connection), Ledger::retire);
    } catch (RefusedException e) {
      throw e;
    } catch (SyncException e) {
      leftBehind =
          Optional.of(
              "Its state stays in the warehouse, where a new connection of this id would take it up: "
                  + e.getMessage());
    }
    engine.definitions().by(caller).delete(Kind.CONNECTION, connection);
    return leftBehind;
  }

  /** Does nothing, and returns false, if the source has no state at all. */
  private boolean with(Pipeline pipeline, Consumer<Ledger> work) {
    String id = pipeline.connection().id();
    runner.awaitPruned(id);
    try (Fence fence =
            Fence.tryTake(pipeline.source().warehouse(), id)
                .orElseThrow(
                    () ->
                        new RefusedException(
                            RefusedException.Why.CONFLICT,
                            "Connection '%s' is running. Wait for the run to end, or cancel it."
                                .formatted(id)));
        Warehouse session = fence.open()) {
      Ledger ledger = new Ledger(session, fence);
      if (!ledger.exists()) {
        return false;
      }
      Takeover.of(ledger, engine.store(), "", new Stop(), engine.clock().instant());
      work.accept(ledger);
      return true;
    }
  }
}
