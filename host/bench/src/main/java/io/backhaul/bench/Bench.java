package io.backhaul.bench;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The benchmark's command line, and its list of scenarios. */
@Command(
    name = "host/bench/run",
    description = "Times the packaged build. Exits with 1 if a check fails or a bound is missed.",
    showDefaultValues = true)
public final class Bench implements Callable<Integer> {
  private static final Map<String, Scenario> SCENARIOS = new LinkedHashMap<>();
  private static final List<String> ONLY_WHEN_NAMED = List.of("rejected", "limits");

  static {
    SCENARIOS.put("first", new FirstSync());
    SCENARIOS.put("changed", new ChangedTable());
    SCENARIOS.put("changed-query", new ChangedQuery());
    SCENARIOS.put("cursor", new ChangedByCursor());
    SCENARIOS.put("single", new SingleRequests());
    SCENARIOS.put("small", new SmallSync());
    SCENARIOS.put("export", new Export());
    SCENARIOS.put("browse", new Browsing());
    SCENARIOS.put("triggers", new Triggers());
    SCENARIOS.put("crowd", new Crowd());
    SCENARIOS.put("rejected", new RejectedRows());
    SCENARIOS.put("limits", new Limits());
  }

  @Parameters(
      paramLabel = "SCENARIO",
      description = "Of these, or else all that are not in brackets: ${sys:bench.scenarios}.",
      showDefaultValue = CommandLine.Help.Visibility.NEVER)
  List<String> names = new ArrayList<>();

  @Option(names = "--rows", paramLabel = "N", description = "Rows of the customers table.")
  int rows = Report.FULL_SIZE;

  @Option(names = "--repeat", paramLabel = "N", description = "Timings for each median.")
  int repeat = 3;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  public static void main(String[] arguments) {
    List<String> listed =
        SCENARIOS.keySet().stream()
            .map(name -> ONLY_WHEN_NAMED.contains(name) ? "[" + name + "]" : name)
            .toList();
    System.setProperty("bench.scenarios", String.join(", ", listed));
    System.exit(new CommandLine(new Bench()).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    if (!SCENARIOS.keySet().containsAll(names) || rows < 1000 || repeat < 1) {
      System.err.printf(
          "Give at least 1000 rows and 1 timing, and scenarios from %s.%n", SCENARIOS.keySet());
      return ExitCode.USAGE;
    }
    if (names.isEmpty()) {
      names.addAll(SCENARIOS.keySet());
      names.removeAll(ONLY_WHEN_NAMED);
    }
    // Not in the temporary folder, which may be in memory, where fsync costs nothing.
    Path folder = Files.createTempDirectory(Path.of(System.getProperty("bench.folder")), "run");
    Warehouse warehouse = new Warehouse(folder.resolve("postgres"));
    Backhaul backhaul = new Backhaul(folder);
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  backhaul.stop();
                  warehouse.stop();
                  FileUtils.deleteQuietly(folder.toFile());
                }));
    System.out.println(warehouse.requireDurable());
    Customers.create(warehouse, "customers", rows);
    backhaul.serve();

    Floor floor = new Floor(warehouse);
    Lab lab = new Lab(warehouse, backhaul, new Sink(), new Report(), rows, repeat);
    lab.warmUp();
    for (String name : names) {
      floor.measure(repeat);
      requireNonNull(SCENARIOS.get(name)).run(lab);
    }
    return lab.report().print(floor, rows) ? ExitCode.OK : ExitCode.SOFTWARE;
  }
}
