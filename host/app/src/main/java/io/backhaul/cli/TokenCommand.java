package io.backhaul.cli;

import io.backhaul.access.Account;
import io.backhaul.access.Caller;
import io.backhaul.access.Grant;
import io.backhaul.host.Host;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "token",
    description = "Create, list and revoke API tokens.",
    subcommands = {
      TokenCommand.Create.class,
      TokenCommand.Listing.class,
      TokenCommand.Revoke.class
    })
@SuppressWarnings("NullAway.Init")
final class TokenCommand {
  private TokenCommand() {}

  @Command(name = "create", description = "Print a new token. It cannot be shown again.")
  static final class Create extends HostCommand {
    @Mixin AccountOptions account;

    @Option(
        names = "--connection",
        paramLabel = "ID",
        description = "Limit it to this connection. May be repeated.")
    List<String> connections = new ArrayList<>();

    @Override
    int run(Host host) {
      Grant grant = account.grant(connections);
      out().println(host.accounts().createToken(Caller.commandLine(), account.name, grant));
      return ExitCode.COMPLETED;
    }
  }

  @Command(name = "list", description = "List tokens by name.")
  static final class Listing extends AccountsCommand {
    Listing() {
      super(Account.Sort.TOKEN);
    }
  }

  @Command(name = "revoke", description = "Revoke a token, and end its sessions.")
  static final class Revoke extends HostCommand {
    @Parameters(paramLabel = "NAME", description = "The token's name.")
    String name;

    @Override
    int run(Host host) {
      host.accounts().remove(Caller.commandLine(), Account.Sort.TOKEN, name);
      out().println("token " + name + " revoked");
      return ExitCode.COMPLETED;
    }
  }
}
