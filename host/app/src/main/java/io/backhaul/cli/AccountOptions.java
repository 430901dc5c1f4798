package io.backhaul.cli;

import io.backhaul.access.Grant;
import io.backhaul.access.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The name, role and data access of a new user or token. */
@SuppressWarnings("NullAway.Init")
final class AccountOptions {
  @Parameters(paramLabel = "NAME", description = "What runs and the audit trail call it.")
  String name;

  @Option(
      names = "--role",
      required = true,
      paramLabel = "ROLE",
      description = "viewer, runner, editor or admin.")
  Role role;

  @Option(
      names = "--source",
      paramLabel = "ID",
      description = "Grant data access to this source. May be repeated.")
  List<String> sources = new ArrayList<>();

  /** With no connections named, it may use them all. */
  Grant grant(List<String> connections) {
    return new Grant(role, sources, Optional.of(connections).filter(ids -> !ids.isEmpty()));
  }
}
