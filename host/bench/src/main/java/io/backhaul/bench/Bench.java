package io.backhaul.bench;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The benchmark's command line, and its list of scenarios. */
@Command(
    name = "host/bench/run",
    description = "Times the packaged build. Exits with 1 if a check fails or a must is missed.",
    showDefaultValues = true)
public final class Bench implements Callable<Integer> {
  private static final Map<String, Scenario> SCENARIOS = new LinkedHashMap<>();
  private static final List<String> ONLY_WHEN_NAMED = List.of("crowd", "limits");

  static {
    SCENARIOS.put("first", new FirstSync());
    SCENARIOS.put("changed", new ChangedTable());
    SCENARIOS.put("changed-query", new ChangedQuery());
    SCENARIOS.put("cursor", new ChangedByCursor());
    SCENARIOS.put("single", new SingleRequests());
    SCENARIOS.put("latency", new SlowAnswers());
    SCENARIOS.put("small", new SmallSync());
    SCENARIOS.put("export", new Export());
    SCENARIOS.put("shapes", new Shapes());
    SCENARIOS.put("stock", new StockSettings());
    SCENARIOS.put("aged", new AgedConnection());
    SCENARIOS.put("tenfold", new Tenfold());
    SCENARIOS.put("views", new Views());
    SCENARIOS.put("browse", new Browsing());
    SCENARIOS.put("triggers", new Triggers());
    SCENARIOS.put("crm", new Crms());
    SCENARIOS.put("crowd", new Crowd());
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
    String machine = Machine.describe();
    Workspace workspace = new Workspace();
    Warehouse warehouse = workspace.warehouse(Warehouse.TUNED);
    Backhaul backhaul = workspace.backhaul();
    Floor floor = new Floor(warehouse);
    Report report = new Report(floor);
    report.state(machine);
    report.state(backhaul.describe());
    report.state(warehouse.requireSettings());
    report.state(
        "%,d customers; medians of %d. Shapes, the tenfold table and most processes are timed once."
            .formatted(rows, repeat));
    Customers.create(warehouse, "customers", rows);
    backhaul.serve();

    Lab lab = new Lab(workspace, warehouse, backhaul, new Sink(), report, rows, repeat);
    lab.warmUp();
    floor.measure(repeat);
    try {
      for (String name : names) {
        long start = System.nanoTime();
        requireNonNull(SCENARIOS.get(name)).run(lab);
        System.out.printf("== %s took %.0f s%n", name, Timings.since(start));
      }
      floor.measure(repeat);
    } finally {
      // A check that fails late does not cost the figures before it.
      report.print(rows);
    }
    return report.passes(rows) ? ExitCode.OK : ExitCode.SOFTWARE;
  }
}
