package io.backhaul.definition;

import io.backhaul.definition.ConnectionDefinition.Cursor;
import io.backhaul.definition.ConnectionDefinition.DeleteGuard;
import io.backhaul.definition.ConnectionDefinition.Retention;
import io.backhaul.definition.ConnectionDefinition.Tolerance;
import io.backhaul.json.Records;
import io.backhaul.spi.Json;
import io.backhaul.spi.Setting;
import io.backhaul.spi.Settings;
import io.backhaul.spi.destination.Destination;
import io.backhaul.spi.destination.Operation;
import io.backhaul.spi.destination.Target;
import io.backhaul.spi.source.Model;
import jakarta.json.JsonObject;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;

/** The rules that span a connection's keys, and the records that the keys become. */
final class ConnectionForm {
  private static final Pattern TOLERANCE =
      Pattern.compile("([0-9]{1,18})|(100(?:\\.0{1,9})?|[0-9]{1,2}(?:\\.[0-9]{1,9})?) ?%");

  private final Form form;
  private final Settings settings;
  private final Mode mode;
  private final Optional<List<MappedField>> mapping;

  /**
   * Reports every value that does not fit its declaration.
   *
   * @param target the declarations of the target's keys; empty if no plugin can give them
   */
  ConnectionForm(Place place, Optional<List<Setting>> target, Optional<Document> stored) {
    Set<String> unread = new HashSet<>(target.isPresent() ? Set.of() : Set.of("target"));
    if (ScheduleKeys.manual(place.child(ScheduleKeys.NAME))) {
      unread.add(ScheduleKeys.NAME);
    }
    form =
        new Form(
            place.keeping(key -> !unread.contains(key)),
            ConnectionKeys.settings(target.orElse(List.of())),
            stored);
    settings = form.settings();
    if (!form.failed(ScheduleKeys.NAME)) {
      ScheduleKeys.read(form.at(ScheduleKeys.NAME));
    }
    DbtCloud.of(settings).ifPresent(webhook -> webhook.check(form.at(DbtCloud.NAME)));
    mode = Records.constant(settings.text("mode"), Mode.class);
    mapping =
        settings.has("mapping")
            ? Mapping.read(settings.json("mapping"), form.at("mapping"))
            : Optional.of(List.of());
  }

  Document document() {
    return form.document();
  }

  /** Empty only if a mistake was reported. */
  Optional<ConnectionDefinition> definition(String id) {
    Optional<Model> model = model();
    Optional<Tolerance> tolerance = tolerance();
    List<String> primaryKey = primaryKey();
    Optional<Cursor> cursor = cursor();
    if (model.isEmpty() || tolerance.isEmpty() || mapping.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new ConnectionDefinition(
            id,
            form.enabled(),
            digest(),
            model.get(),
            primaryKey,
            mode,
            mapping.get(),
            form.secrets(),
            settings.flag("retry_failed"),
            tolerance.get(),
            deleteGuard(settings.group("delete_guard")),
            cursor,
            retention()));
  }

  /** Empty only if a mistake was reported. */
  Optional<Target> target(Destination destination, List<Setting> declared) {
    Place place = form.at("target");
    if (form.failed("target") || !(settings.has("target") || needsNothing(place, declared))) {
      return Optional.empty();
    }
    Optional<Target> target = place.attempt(() -> destination.target(settings.group("target")));
    target.map(Target::operations).ifPresent(this::checkMode);
    List<List<String>> fields = mapping.orElse(List.of()).stream().map(MappedField::path).toList();
    if (target.isEmpty() || fields.isEmpty()) {
      return target;
    }
    return place.attempt(
        () -> {
          target.get().checkFields(fields);
          return target.get();
        });
  }

  private static boolean needsNothing(Place absent, List<Setting> declared) {
    Validator.check(absent, declared, name -> {});
    return declared.stream().noneMatch(Setting::mandatory);
  }

  private void checkMode(Set<Operation> operations) {
    if (form.failed("mode") || mode.worksWith(operations)) {
      return;
    }
    List<String> supported =
        Arrays.stream(Mode.values())
            .filter(it -> it.worksWith(operations))
            .map(Mode::word)
            .toList();
    form.at("mode")
        .report(
            "Mode %s needs a target that can %s, and this one cannot. It supports: %s."
                .formatted(
                    mode.word(),
                    mode.need(),
                    supported.isEmpty() ? "no mode" : String.join(", ", supported)));
  }

  private Optional<Model> model() {
    Optional<String> table = settings.optionalText("table").filter(text -> !text.isBlank());
    Optional<String> query = settings.optionalText("query").filter(text -> !text.isBlank());
    if (table.isPresent() != query.isPresent()) {
      return table
          .<Model>map(it -> new Model.Table(it.strip()))
          .or(() -> query.map(Model.Query::new));
    }
    if (table.isPresent()) {
      form.at("query").report("Expected either 'table' or 'query', not both.");
    } else if (!form.failed("table") && !form.failed("query")) {
      form.at("table").report("Either 'table' or 'query' is required.");
    }
    return Optional.empty();
  }

  private List<String> primaryKey() {
    List<String> columns = settings.texts("primary_key");
    if (columns.stream().filter(column -> !column.isBlank()).distinct().count() < columns.size()) {
      form.at("primary_key").report("Expected column names, each of them once.");
    }
    return List.copyOf(columns);
  }

  private Optional<Tolerance> tolerance() {
    Matcher match = TOLERANCE.matcher(settings.text("max_rejected").strip());
    if (!match.matches()) {
      form.at("max_rejected")
          .report("Expected a count such as 10, or a percentage up to 100 such as 0.5%.");
      return Optional.empty();
    }
    boolean percentage = match.group(2) != null;
    return Optional.of(new Tolerance(new BigDecimal(match.group(percentage ? 2 : 1)), percentage));
  }

  private Optional<Cursor> cursor() {
    if (!settings.has("cursor")) {
      return Optional.empty();
    }
    if (mode == Mode.MIRROR || mode == Mode.ALL) {
      form.at("cursor")
          .report(
              "Mode %s has to read every row, so it cannot have a cursor. Remove it, or use mode upsert or insert."
                  .formatted(mode.word()));
    }
    Settings cursor = settings.group("cursor");
    return Optional.of(
        new Cursor(
            cursor.text("column"),
            cursor.duration("lookback"),
            cursor.duration("reconcile_every")));
  }

  private static DeleteGuard deleteGuard(Settings guard) {
    int percent = guard.integer("percent");
    return new DeleteGuard(
        guard.flag("enabled"),
        percent,
        guard.integer("min_rows"),
        guard.has("small_percent") ? guard.integer("small_percent") : Math.max(50, percent),
        guard.integer("small_min_rows"));
  }

  private Retention retention() {
    Settings log = settings.group("sync_log");
    Settings snapshots = settings.group("snapshots");
    Settings failures = settings.group("failures");
    return new Retention(
        log.flag("enabled"),
        log.integer("days"),
        snapshots.flag("enabled"),
        snapshots.integer("keep"),
        failures.flag("retain"),
        failures.integer("days"));
  }

  /** Every home must agree on it, so it cannot be keyed, and so it must leave the secrets out. */
  private String digest() {
    JsonObject masked =
        Json.PROVIDER
            .createObjectBuilder(document().masked())
            .remove(Form.ENABLED.name())
            .remove(ScheduleKeys.NAME)
            .remove(DbtCloud.NAME)
            .build();
    return DigestUtils.sha256Hex(Json.write(masked));
  }
}
