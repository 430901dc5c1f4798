package io.backhaul.cli;

import io.backhaul.host.Host;
import io.backhaul.store.Copies;
import io.backhaul.store.SecretKey;
import io.backhaul.store.StoreUrl;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(
    name = "store",
    description = "Back up the embedded store, or move it to PostgreSQL.",
    subcommands = {StoreCommand.Backup.class, StoreCommand.Move.class})
final class StoreCommand {
  @Command(name = "backup", description = "Copy the embedded store to a file, even while in use.")
  @SuppressWarnings("NullAway.Init")
  static final class Backup extends HostCommand {
    @Parameters(paramLabel = "FILE", description = "A file that does not exist yet.")
    Path file;

    @Override
    int run(Host host) {
      if (StoreUrl.of(environment()).isPresent()) {
        throw new ParameterException(
            spec.commandLine(),
            "BACKHAUL_STORE_URL names a PostgreSQL store. Back it up with 'pg_dump -n backhaul'.");
      }
      new Copies(host.home()).backUp(file);
      out()
          .println(
              "Wrote %s. Restoring it also takes the key in %s, which is not part of it."
                  .formatted(file, new SecretKey(host.home(), environment()).origin()));
      return ExitCode.COMPLETED;
    }
  }

  @Command(name = "move", description = "Copy the embedded store to an empty PostgreSQL database.")
  static final class Move extends HostCommand {
    @Parameters(
        arity = "0..1",
        paramLabel = "URL",
        description = "Default: BACKHAUL_STORE_URL, which keeps a password off the command line.")
    @Nullable String url;

    @Override
    int run(Host host) {
      StoreUrl target =
          Optional.ofNullable(url)
              .map(StoreUrl::parse)
              .or(() -> StoreUrl.of(environment()))
              .orElseThrow(
                  () ->
                      new ParameterException(
                          spec.commandLine(), "Give a URL, or set BACKHAUL_STORE_URL."));
      SecretKey key = new SecretKey(host.home(), environment());
      long rows = new Copies(host.home()).moveTo(target, key);
      out()
          .println(
              """
              Copied %d rows to %s.
              On every host, set BACKHAUL_STORE_URL to it, and BACKHAUL_SECRET_KEY to the key that is now in %s.
              The embedded store is unchanged. Stop any server that still uses it, or schedules will run from both."""
                  .formatted(rows, target, key.origin()));
      return ExitCode.COMPLETED;
    }
  }
}
