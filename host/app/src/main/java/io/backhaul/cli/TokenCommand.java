package io.backhaul.cli;

import io.backhaul.access.Account;
import io.backhaul.access.Grant;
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
  static final class Create extends BackendCommand {
    @Mixin AccountOptions account;

    @Option(
        names = "--connection",
        paramLabel = "ID",
        description = "Limit it to this connection. May be repeated.")
    List<String> connections = new ArrayList<>();

    @Override
    int run(Backend backend) {
      Grant grant = account.grant(connections);
      out().println(backend.createToken(account.name, grant));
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
  static final class Revoke extends BackendCommand {
    @Parameters(paramLabel = "NAME", description = "The token's name.")
    String name;

    @Override
    int run(Backend backend) {
      backend.remove(Account.Sort.TOKEN, name);
      out().println("token " + name + " revoked");
      return ExitCode.COMPLETED;
    }
  }
}
