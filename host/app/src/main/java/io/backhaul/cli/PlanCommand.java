package io.backhaul.cli;

import io.backhaul.json.Records;
import io.backhaul.run.Plan;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "plan", description = "Show what the next run would send. Changes nothing.")
@SuppressWarnings("NullAway.Init")
final class PlanCommand extends BackendCommand {
  private static final int SHOWN_CHARACTERS = 2_000;

  @Parameters(paramLabel = "ID", description = "The connection.")
  String connection;

  @ArgGroup ScopeOptions options = new ScopeOptions();

  @Option(names = "--json", description = "Print the plan as JSON.")
  boolean json;

  @Override
  int run(Backend backend) {
    Plan plan = backend.plan(connection, options.scope());
    if (json) {
      out().println(Records.write(plan));
      return ExitCode.COMPLETED;
    }
    out().println("The next run of " + connection);
    RunText.changes(plan.counts(), out());
    out()
        .printf(
            "  Would send %s, skip %s and hold %s%n",
            RunText.number(plan.counts().unsent() - plan.held()),
            RunText.number(plan.counts().skipped()),
            RunText.number(plan.held()));
    plan.notes().forEach(note -> out().println("  " + note));
    for (Plan.Sample request : plan.requests()) {
      out()
          .printf(
              "%nSample %s: %s %s%n", request.operation().word(), request.method(), request.url());
      request.headers().forEach((name, value) -> out().println(name + ": " + value));
      String body = RunText.printable(request.body());
      out()
          .println(
              body.length() > SHOWN_CHARACTERS ? body.substring(0, SHOWN_CHARACTERS) + "…" : body);
    }
    return ExitCode.COMPLETED;
  }
}
