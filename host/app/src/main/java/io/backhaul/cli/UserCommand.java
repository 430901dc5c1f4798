package io.backhaul.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.access.AccessException;
import io.backhaul.access.Account;
import io.backhaul.spi.SyncException;
import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "user",
    description = "Add, list and remove users, and set their passwords.",
    subcommands = {
      UserCommand.Add.class,
      UserCommand.Listing.class,
      UserCommand.Password.class,
      UserCommand.Remove.class
    })
@SuppressWarnings("NullAway.Init")
final class UserCommand {
  private UserCommand() {}

  @Command(
      name = "add",
      description = "Add a user. Asks for the password, or reads it from a pipe.")
  static final class Add extends BackendCommand {
    @Mixin AccountOptions account;

    @Override
    int run(Backend backend) {
      Account added = backend.addUser(account.name, account.grant(List.of()), password());
      out().println("user " + added.name() + " added");
      return ExitCode.COMPLETED;
    }
  }

  @Command(name = "list", description = "List users.")
  static final class Listing extends AccountsCommand {
    Listing() {
      super(Account.Sort.USER);
    }
  }

  @Command(name = "password", description = "Set a user's password, and end their sessions.")
  static final class Password extends BackendCommand {
    @Parameters(paramLabel = "NAME", description = "The user.")
    String name;

    @Override
    int run(Backend backend) {
      backend.setPassword(name, password());
      out().println("user " + name + " has a new password");
      return ExitCode.COMPLETED;
    }
  }

  @Command(name = "remove", description = "Remove a user, and end their sessions.")
  static final class Remove extends BackendCommand {
    @Parameters(paramLabel = "NAME", description = "The user.")
    String name;

    @Override
    int run(Backend backend) {
      backend.remove(Account.Sort.USER, name);
      out().println("user " + name + " removed");
      return ExitCode.COMPLETED;
    }
  }

  @SuppressWarnings("SystemConsoleNull") // It is null off a terminal, on all but Java 22 to 24.
  private static String password() {
    Console console = System.console();
    if (console == null) {
      try {
        String line = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
        return Objects.toString(line, "").replaceFirst("^\uFEFF", "");
      } catch (IOException e) {
        throw new SyncException("Cannot read the password from standard input: " + e, e);
      }
    }
    char[] typed = console.readPassword("Password: ");
    if (typed == null || !Arrays.equals(typed, console.readPassword("Again: "))) {
      throw new AccessException(AccessException.Why.INVALID, "The passwords differ. Try again.");
    }
    return new String(typed);
  }
}
