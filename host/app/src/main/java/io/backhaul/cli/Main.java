package io.backhaul.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.definition.InvalidDefinitionException;
import io.backhaul.definition.UnknownDefinitionException;
import io.backhaul.spi.SyncException;
import io.backhaul.store.Home;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.bridge.SLF4JBridgeHandler;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The command line. */
@Command(
    name = "backhaul",
    description = "Sends a warehouse's changed rows to operational tools.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {ApplyCommand.class, GetCommand.class, DeleteCommand.class, PluginsCommand.class})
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

  private Main(Map<String, String> environment) {
    this.environment = environment;
  }

  public static void main(String[] arguments) {
    System.setProperty("org.jooq.no-logo", "true");
    System.setProperty("org.jooq.no-tips", "true");
    SLF4JBridgeHandler.removeHandlersForRootLogger();
    SLF4JBridgeHandler.install();
    System.exit(
        run(System.getenv(), utf8(FileDescriptor.out), utf8(FileDescriptor.err), arguments));
  }

  /** Runs one command, and returns its exit code. */
  public static int run(
      Map<String, String> environment, PrintWriter out, PrintWriter err, String... arguments) {
    CommandLine line =
        new CommandLine(new Main(environment))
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

  Home openHome() {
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
            || failure instanceof UnknownDefinitionException
        ? ExitCode.BAD_USAGE
        : ExitCode.FAILED;
  }

  private static PrintWriter utf8(FileDescriptor stream) {
    return new PrintWriter(new FileOutputStream(stream), true, UTF_8);
  }
}
