package io.backhaul.cli;

import io.backhaul.json.Records;
import io.backhaul.run.Counts;
import io.backhaul.run.Run;
import io.backhaul.spi.Json;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "runs", description = "List runs, newest first.")
@SuppressWarnings("NullAway.Init")
final class RunsCommand extends BackendCommand {
  @Parameters(arity = "0..1", paramLabel = "ID", description = "Only this connection's.")
  @Nullable String connection;

  @Option(names = "--limit", paramLabel = "N", description = "How many. Default: 100.")
  int limit = 100;

  @Option(names = "--json", description = "Print them as one JSON array.")
  boolean json;

  @Override
  int run(Backend backend) {
    List<Run> runs = backend.runs(Optional.ofNullable(connection), Math.max(0, limit));
    if (json) {
      out().println(Json.write(Records.toJson(runs)));
      return ExitCode.COMPLETED;
    }
    Table table =
        new Table(
            "RUN",
            "CONNECTION",
            "STATUS",
            "STARTED",
            "TOOK",
            "QUERIED",
            "SUCCEEDED",
            "REJECTED",
            "INVALID",
            "UNSENT");
    for (Run run : runs) {
      Counts counts = run.counts();
      table.add(
          run.id(),
          run.connection(),
          RunText.status(run),
          run.startedAt().map(at -> at.truncatedTo(ChronoUnit.SECONDS).toString()).orElse(""),
          RunText.duration(run, ""),
          RunText.number(counts.queried()),
          RunText.number(counts.succeeded()),
          RunText.number(counts.rejected()),
          RunText.number(counts.invalid()),
          RunText.number(counts.unsent()));
    }
    table.print(out());
    return ExitCode.COMPLETED;
  }
}
