package io.backhaul.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.access.AccessException;
import io.backhaul.definition.InvalidDefinitionException;
import io.backhaul.definition.UnknownDefinitionException;
import io.backhaul.host.Host;
import io.backhaul.run.RefusedException;
import io.backhaul.spi.SyncException;
import io.backhaul.store.Home;
import io.backhaul.store.StoreSettingException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The command line. */
@Command(
    name = "backhaul",
    description = "Sends a warehouse's changed rows to operational tools.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      DemoCommand.class,
      ServeCommand.class,
      ApplyCommand.class,
      GetCommand.class,
      DeleteCommand.class,
      CheckCommand.class,
      PlanCommand.class,
      RunCommand.class,
      RunsCommand.class,
      CancelCommand.class,
      ApproveCommand.class,
      ResetCommand.class,
      ExportCommand.class,
      TokenCommand.class,
      UserCommand.class,
      AuditCommand.class,
      StoreCommand.class,
      PluginsCommand.class,
      PluginCommand.class,
      SchemaCommand.class,
      CompletionCommand.class
    })
public final class Main {
  @Option(
      names = "--home",
      paramLabel = "DIR",
      scope = ScopeType.INHERIT,
      description =
          "The folder of the store, the secret key and added plugins."
              + " Default: BACKHAUL_HOME, or else ~/.backhaul.")
  @Nullable Path home;

  @Option(
      names = "--server",
      paramLabel = "URL",
      scope = ScopeType.INHERIT,
      description =
          "Work on this host in place of a home, with the token in BACKHAUL_TOKEN."
              + " Default: BACKHAUL_SERVER.")
  @Nullable String server;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  private final Map<String, String> environment;

  /** Standard output as bytes. */
  final OutputStream output;

  private Main(Map<String, String> environment, OutputStream output) {
    this.environment = environment;
    this.output = output;
  }

  public static void main(String[] arguments) {
    // Drivers send the JVM's zone at login, and a server refuses one that it does not know.
    TimeZone.setDefault(TimeZone.getTimeZone(ZoneOffset.UTC));
    System.setProperty("org.jooq.no-logo", "true");
    System.setProperty("org.jooq.no-tips", "true");
    if (!Logs.configure(System.getenv())) {
      Signals.exit(ExitCode.BAD_USAGE);
    }
    Signals.exit(
        run(
            System.getenv(),
            new FileOutputStream(FileDescriptor.out),
            new FileOutputStream(FileDescriptor.err),
            arguments));
  }

  /** Runs one command, and returns its exit code. */
  public static int run(
      Map<String, String> environment,
      OutputStream output,
      OutputStream errors,
      String... arguments) {
    PrintWriter out = new PrintWriter(output, true, UTF_8);
    PrintWriter err = new PrintWriter(errors, true, UTF_8);
    CommandLine line =
        new CommandLine(new Main(environment, output))
            .setOut(out)
            .setErr(err)
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExecutionExceptionHandler((failure, command, parsed) -> explain(failure, err));
    line.getCommandSpec().version("backhaul " + Main.class.getPackage().getImplementationVersion());
    int code = line.execute(arguments);
    if (out.checkError() && code == ExitCode.COMPLETED) {
      err.println("The output is incomplete: writing to standard output failed.");
      code = ExitCode.FAILED;
    }
    err.flush();
    return code;
  }

  Map<String, String> environment() {
    return environment;
  }

  Backend openBackend(PrintWriter err) {
    if (server().isEmpty()) {
      return new LocalBackend(openHost());
    }
    if (home != null) {
      throw new RemoteException(
          400,
          "Name a home or a server, not both. Leave out --home, or else --server and BACKHAUL_SERVER.");
    }
    return new RemoteBackend(
        RemoteHost.reach(server().orElseThrow(), variable("BACKHAUL_TOKEN")), new Patience(err));
  }

  void refuseServer(String command) {
    if (server().isPresent()) {
      throw new RemoteException(
          400,
          "'%s' works only on this machine. Leave out --server, and unset BACKHAUL_SERVER."
              .formatted(command));
    }
  }

  Host openHost() {
    Home opened = openHome();
    return Host.open(opened, pluginFolders(opened), environment, Clock.systemUTC());
  }

  private Optional<String> server() {
    return Optional.ofNullable(server).or(() -> variable("BACKHAUL_SERVER"));
  }

  private Home openHome() {
    return Home.open(
        Optional.ofNullable(home)
            .or(() -> variable("BACKHAUL_HOME").map(Path::of))
            .orElseGet(
                () ->
                    Path.of(
                        variable("HOME").orElse(System.getProperty("user.home")), ".backhaul")));
  }

  /** The bundled plugins, and then those dropped into the home. */
  static List<Path> pluginFolders(Home home) {
    Stream<Path> bundled =
        Stream.ofNullable(System.getProperty("backhaul.root")).map(it -> Path.of(it, "plugins"));
    return Stream.concat(bundled, Stream.of(home.plugins())).toList();
  }

  private Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
  }

  private static int explain(Exception failure, PrintWriter err) throws Exception {
    if (!(failure instanceof SyncException)) {
      throw failure;
    }
    err.println(failure.getMessage());
    return failure instanceof InvalidDefinitionException
            || (failure instanceof RemoteException remote && remote.badUsage())
            || failure instanceof AccessException
            || failure instanceof StoreSettingException
            || failure instanceof UnknownDefinitionException
            || (failure instanceof RefusedException refused
                && refused.why() == RefusedException.Why.UNKNOWN)
        ? ExitCode.BAD_USAGE
        : ExitCode.FAILED;
  }
}
