package io.backhaul.cli;

import io.backhaul.access.Audit;
import io.backhaul.json.Records;
import io.backhaul.spi.Json;
import java.time.temporal.ChronoUnit;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "audit", description = "List who changed what, and who saw rows, newest first.")
final class AuditCommand extends BackendCommand {
  @Option(names = "--limit", paramLabel = "N", description = "How many. Default: 100.")
  int limit = 100;

  @Option(names = "--json", description = "Print them as one JSON array.")
  boolean json;

  @Override
  int run(Backend backend) {
    List<Audit.Entry> entries = backend.audit(Math.max(0, limit));
    if (json) {
      out().println(Json.write(Records.toJson(entries)));
      return ExitCode.COMPLETED;
    }
    Table table = new Table("AT", "ACTOR", "ACTION", "TARGET", "DETAIL");
    for (Audit.Entry it : entries) {
      String at = it.at().truncatedTo(ChronoUnit.SECONDS).toString();
      table.add(at, it.actor(), it.action(), it.target(), it.detail());
    }
    table.print(out());
    return ExitCode.COMPLETED;
  }
}
