package io.backhaul.definition;

import static io.backhaul.spi.Setting.duration;
import static io.backhaul.spi.Setting.flag;
import static io.backhaul.spi.Setting.group;
import static io.backhaul.spi.Setting.integer;
import static io.backhaul.spi.Setting.text;

import io.backhaul.spi.Setting;
import java.util.Arrays;
import java.util.List;

/** The keys of a connection. */
final class ConnectionKeys {
  private static final int MAX_DAYS = 36_500;

  private ConnectionKeys() {}

  /** With the keys that the destination's plugin declares for {@code target}. */
  static List<Setting> settings(List<Setting> target) {
    return List.of(
        text("source", "The id of the source to read.").required(),
        text("table", "The table or view to read."),
        text("query", "The SELECT statement to read."),
        Setting.of("primary_key", Setting.Plain.TEXTS, "The column or columns that identify a row.")
            .required(),
        text("destination", "The id of the destination to send to.").required().asAddress(),
        Setting.choice(
                "mode",
                Arrays.stream(Mode.values()).map(Mode::word).toList(),
                "Which changes are sent.")
            .orElse(Mode.UPSERT.word()),
        Setting.of("mapping", Setting.Plain.JSON, "The column or constant of each field."),
        Setting.of("target", new Setting.Group(target), "Where rows go in the destination."),
        ScheduleKeys.SETTING,
        DbtCloud.SETTING,
        flag("retry_failed", true, "Whether later runs send rejected rows again."),
        text("max_rejected", "The count or percentage of failed rows that is tolerated.")
            .orElse("0"),
        group(
            "delete_guard",
            "When deletes wait for approval.",
            flag("enabled", true, "Whether deletes ever wait."),
            integer("percent", 0, 100, "The share of rows above which deletes wait.").orElse(25),
            integer("min_rows", 0, Integer.MAX_VALUE, "The fewest deletes that then wait.")
                .orElse(100),
            integer("small_percent", 0, 100, "The same share, for small models."),
            integer("small_min_rows", 0, Integer.MAX_VALUE, "The same count, for small models.")
                .orElse(10)),
        group(
            "cursor",
            "Reads only recent rows.",
            text("column", "The column that grows when a row changes.").required(),
            duration("lookback", "How far before the checkpoint to read.").orElse("10m"),
            duration("reconcile_every", "How often to read every row.").orElse("24h")),
        group(
            "sync_log",
            "The warehouse table of operations.",
            flag("enabled", true, "Whether it is written."),
            integer("days", 1, MAX_DAYS, "How long its rows are kept.").orElse(30)),
        group(
            "snapshots",
            "The model's rows as of each run.",
            flag("enabled", true, "Whether they are made."),
            integer("keep", 1, 1000, "How many are kept.").orElse(5)),
        group(
            "failures",
            "The errors of rejected and invalid rows.",
            flag("retain", true, "Whether they are stored."),
            integer("days", 7, MAX_DAYS, "How long they are kept.").orElse(30)));
  }
}
