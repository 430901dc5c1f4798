package io.backhaul.cli;

import io.backhaul.host.Host;

/** A command that works only on a home of this machine. */
abstract class HostCommand extends Subcommand {
  /** Returns an {@link ExitCode}. A SyncException is shown as its message alone. */
  abstract int run(Host host);

  @Override
  public final Integer call() {
    main().refuseServer(spec.qualifiedName());
    try (Host host = main().openHost()) {
      return run(host);
    }
  }
}
