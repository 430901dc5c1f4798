package io.backhaul.run;

import io.backhaul.definition.Definitions;
import io.backhaul.delivery.DestinationClients;
import io.backhaul.store.Home;
import io.backhaul.store.Store;
import java.time.Clock;

/** The parts of a host that runs are made with. */
public record Engine(
    Home home, Store store, Definitions definitions, DestinationClients clients, Clock clock) {}
