package io.backhaul.cli;

import io.backhaul.explain.Breakdown;
import io.backhaul.json.Records;
import io.backhaul.run.Counts;
import io.backhaul.run.ErrorGroup;
import io.backhaul.run.Run;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;

/** Runs and their counts, for people to read. */
final class RunText {
  private static final int SHOWN_ERRORS = 3;

  private RunText() {}

  static void summary(Run run, Breakdown errors, PrintWriter out) {
    outcome(run, out);
    errors.groups().stream()
        .limit(SHOWN_ERRORS)
        .forEach(group -> out.println("  Error    " + describe(group)));
    if (run.held() > 0) {
      out.printf(
          "  'backhaul export %1$s' lists the held deletes, and 'backhaul approve %1$s' sends them.%n",
          run.id());
    }
    if (run.counts().failed() > 0) {
      out.printf(
          "  'backhaul export %s --errors' gives the reason for each failed row.%n", run.id());
    }
  }

  static void outcome(Run run, PrintWriter out) {
    out.printf(
        "Run %s of %s: %s%s%n", run.id(), run.connection(), status(run), duration(run, " in "));
    Counts counts = run.counts();
    if (run.status().ended()
        && (run.error().isEmpty() || counts.queried() + counts.operations() > 0)) {
      changes(counts, out);
      line(
          out,
          "  Results  %,d succeeded, %,d rejected, %,d skipped, %,d unsent",
          counts.succeeded(),
          counts.rejected(),
          counts.skipped(),
          counts.unsent());
    }
    run.notes().forEach(note -> out.println("  " + note));
  }

  static void changes(Counts counts, PrintWriter out) {
    line(
        out,
        "  Queried  %,d rows: %,d unchanged, %,d invalid",
        counts.queried(),
        counts.unchanged(),
        counts.invalid());
    line(
        out,
        "  Changes  %,d added, %,d changed, %,d removed, %,d resent",
        counts.added(),
        counts.changed(),
        counts.removed(),
        counts.resent());
  }

  static String status(Run run) {
    return Records.word(run.status());
  }

  /** Empty until the run has ended. */
  static String duration(Run run, String before) {
    return run.startedAt()
        .flatMap(start -> run.finishedAt().map(end -> Duration.between(start, end)))
        .map(took -> String.format(Locale.ROOT, "%s%.1f s", before, took.toMillis() / 1000.0))
        .orElse("");
  }

  static String number(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  /** Text from a destination must not be able to drive the terminal. */
  static String printable(String text) {
    return text.replaceAll("[\\p{Cc}&&[^\\n\\t]]", " ");
  }

  private static String describe(ErrorGroup group) {
    String commonest =
        group.causes().stream()
            .findFirst()
            .map(cause -> ": " + printable(cause.message()).replace('\n', ' '))
            .orElse("");
    return number(group.count())
        + " with "
        + group.code().map(code -> "code " + printable(code)).orElse("no code")
        + commonest;
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static void line(PrintWriter out, String format, Object... counts) {
    out.println(String.format(Locale.ROOT, format, counts));
  }
}
