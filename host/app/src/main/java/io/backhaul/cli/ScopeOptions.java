package io.backhaul.cli;

import io.backhaul.sync.Scope;
import picocli.CommandLine.Option;

/** At most one of these. */
final class ScopeOptions {
  @Option(names = "--full", description = "Send every row, changed or not.")
  boolean full;

  @Option(names = "--baseline", description = "Take the model as delivered, and send nothing.")
  boolean baseline;

  Scope scope() {
    return full ? Scope.FULL : baseline ? Scope.BASELINE : Scope.NORMAL;
  }
}
