package io.backhaul.monitor;

import io.backhaul.definition.AlertDefinition;
import io.backhaul.definition.Outbox;
import io.backhaul.json.Records;
import io.backhaul.run.Counts;
import io.backhaul.run.Run;
import io.backhaul.run.Status;
import io.backhaul.spi.Json;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;

/**
 * What an alert says. It leaves out the run's error and notes, which may quote a row.
 *
 * @param id the same in every attempt
 * @param url the run's page, if the host knows its own address
 */
record Message(
    String id,
    AlertDefinition.Event event,
    String connection,
    String run,
    Status status,
    Instant finishedAt,
    Counts counts,
    long held,
    String text,
    Optional<String> url) {
  static Message of(Outbox.Notice notice, Run run, Optional<String> publicUrl) {
    return new Message(
        notice.alert() + ":" + run.id(),
        notice.event(),
        run.connection(),
        run.id(),
        run.status(),
        run.finishedAt().orElseThrow(),
        run.counts(),
        run.held(),
        text(notice.event(), run),
        publicUrl.map(host -> host + "/runs/" + run.id()));
  }

  String body(AlertDefinition.Format format) {
    return switch (format) {
      case WEBHOOK -> Records.write(this);
      case SLACK ->
          Json.write(
              Json.object()
                  .add("text", escaped(text + url.map(it -> "\n" + it).orElse("")))
                  .add("mrkdwn", false)
                  .build());
    };
  }

  private static String text(AlertDefinition.Event event, Run run) {
    String what =
        switch (event) {
          case FAILED -> "failed";
          case HELD -> String.format(Locale.ROOT, "holds deletes for approval: %,d", run.held());
          case REJECTED ->
              String.format(
                  Locale.ROOT,
                  "has more failed rows than max_rejected allows: %,d",
                  run.counts().failed());
          case RECOVERED -> "has recovered";
        };
    return "Backhaul: %s %s (run %s).".formatted(run.connection(), what, run.id());
  }

  /** Slack makes mentions and links of these even with its markup off. */
  private static String escaped(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
