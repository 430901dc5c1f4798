package io.backhaul.warehouse;

import io.backhaul.definition.ConnectionDefinition;
import io.backhaul.definition.MappedField;
import io.backhaul.definition.Pipeline;
import io.backhaul.spi.InvalidSettingsException;
import io.backhaul.spi.Json;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Target;
import io.backhaul.spi.source.Column;
import io.backhaul.spi.source.Model;
import io.backhaul.spi.source.Relation;
import io.backhaul.spi.source.Trait;
import io.backhaul.warehouse.Layout.Mapped;
import io.backhaul.warehouse.Layout.Slot;
import io.backhaul.warehouse.Layout.Stored;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A definition held against the model's real columns and the state that earlier runs left. */
final class Binding {
  static final String KEY_LABEL = "primary_key";
  static final String TRACKED_LABEL = "record tracking";

  private static final int MAX_COLUMNS = 1_000;

  /** PostgreSQL allows 1,600 columns, and the tables have a few of their own. */
  private static final int MAX_SLOTS = 1_580;

  final Relation relation;
  final Layout layout;
  final Map<String, String> identity;
  final Optional<String> pinnedModel;
  final Optional<Slot> match;
  final boolean ignoresCase;
  final boolean mayIgnoreCase;
  final boolean trimsMatch;
  final boolean tracked;
  final Optional<Column> cursor;
  final List<String> notes = new ArrayList<>();

  /** The model's column that fills each slot. */
  final Map<Slot, Column> sources = new LinkedHashMap<>();

  private final ConnectionDefinition connection;
  private final Map<String, Column> columns = new LinkedHashMap<>();
  private final List<Mapped> before;
  private final Map<String, Stored> byColumn = new LinkedHashMap<>();
  private final int since;
  private int slotCount;

  /** The pin is the state that fixed an unmapped model's columns, which outlasts a reset. */
  Binding(Pipeline pipeline, Relation relation, Optional<RecordedRun> last, Optional<State> pin) {
    this.connection = pipeline.connection();
    this.relation = relation;
    relation.columns().forEach(column -> columns.put(column.name(), column));
    Optional<State> state = last.map(RecordedRun::state);
    before = state.map(it -> it.layout().fields()).orElse(List.of());
    state.ifPresent(it -> it.layout().retired().forEach(old -> byColumn.put(old.name(), old)));
    since = last.map(run -> run.number() + 1).orElse(0);
    pinnedModel =
        connection.mapping().isEmpty() ? Optional.of(text(connection.model())) : Optional.empty();

    List<Column> keyColumns =
        connection.primaryKey().stream().map(name -> find(name, "key column")).toList();
    identity = destination(pipeline);
    identity.put(
        KEY_LABEL,
        keyColumns.stream()
            .map(column -> column.name() + " " + column.storedType())
            .collect(Collectors.joining(", ")));
    state.ifPresent(it -> requireSameIdentity(it.identity()));

    Map<String, Stored> keys = new LinkedHashMap<>();
    for (Column column : keyColumns) {
      keys.put(column.name(), store(column, new Slot(++slotCount, column.storedType(), 0)));
    }
    slotCount = state.map(it -> it.layout().slotCount()).orElse(slotCount);
    List<Mapped> fields = place(mapping(pipeline, pin), keys);
    List<Stored> retired =
        byColumn.values().stream().filter(old -> !sources.containsKey(old.slot())).toList();
    layout =
        new Layout(
            List.copyOf(keys.values()),
            fields,
            retired,
            slotCount,
            state.flatMap(it -> it.layout().abandoned()));
    pipeline.target().checkFields(fields.stream().map(Mapped::path).toList());
    tracked = pipeline.target().tracksRecords();
    match = pipeline.target().matchOn().map(this::matchSlot);
    ignoresCase = pipeline.target().ignoresCase();
    mayIgnoreCase = ignoresCase || pipeline.target().mayIgnoreCase();
    trimsMatch = pipeline.target().trimsMatch();
    cursor = connection.cursor().map(it -> cursorColumn(it.column()));
  }

  /** What the state records of the destination, by label. */
  static Map<String, String> destination(Pipeline pipeline) {
    Map<String, String> labels = new TreeMap<>(pipeline.target().identity());
    labels.put("destination type", pipeline.destination().type());
    pipeline.target().matchOn().ifPresent(field -> labels.put("match_on", field));
    if (pipeline.target().ignoresCase()) {
      labels.put("letter case of match values", "ignored");
    }
    if (pipeline.target().tracksRecords()) {
      labels.put(TRACKED_LABEL, "on");
    }
    return labels;
  }

  /** Whether the warehouse itself keeps the values of these slots unique. */
  boolean unique(List<Slot> slots) {
    Set<String> names =
        slots.stream()
            .map(slot -> Objects.requireNonNull(sources.get(slot)).name())
            .collect(Collectors.toSet());
    return relation.uniqueKeys().stream().anyMatch(names::containsAll);
  }

  private List<MappedField> mapping(Pipeline pipeline, Optional<State> pin) {
    if (pinnedModel.isEmpty()) {
      return connection.mapping();
    }
    boolean folded = pipeline.source().has(Trait.UPPER_CASE_NAMES);
    Set<String> names = new LinkedHashSet<>(columns.keySet());
    if (pin.filter(it -> it.model().equals(pinnedModel)).isPresent()) {
      List<String> pinned = pin.orElseThrow().layout().fields().stream().map(Mapped::name).toList();
      pinned.forEach(names::remove);
      names.removeIf(name -> folded && pinned.contains(lowered(name)));
      if (!names.isEmpty()) {
        notes.add(
            "The model has new columns, which are not sent: %s. To send them, give the connection a mapping or edit its model."
                .formatted(String.join(", ", names)));
      }
      names = new LinkedHashSet<>(pinned);
    }
    List<MappedField> own = underNames(names.stream());
    if (!folded || fits(pipeline.target(), own)) {
      return own;
    }
    // The column ID was created as id, and a target that says row.id means it.
    List<MappedField> lower = underNames(names.stream().map(this::lowered));
    return fits(pipeline.target(), lower) ? lower : own;
  }

  private static List<MappedField> underNames(Stream<String> names) {
    return names
        .<MappedField>map(name -> new MappedField.FromColumn(List.of(name), name, false))
        .toList();
  }

  /** An upper-case name in lower case, unless that could mean another column. */
  private String lowered(String name) {
    return name.equals(name.toUpperCase(Locale.ROOT))
            && columns.keySet().stream().filter(name::equalsIgnoreCase).count() == 1
        ? name.toLowerCase(Locale.ROOT)
        : name;
  }

  private static boolean fits(Target target, List<MappedField> fields) {
    try {
      target.checkFields(fields.stream().map(MappedField::path).toList());
      return true;
    } catch (InvalidSettingsException unfit) {
      return false;
    }
  }

  /** A field keeps its slot while its type stays, so a remapped field resends only what differs. */
  private List<Mapped> place(List<MappedField> mapping, Map<String, Stored> keys) {
    if (mapping.size() > MAX_COLUMNS) {
      throw failure(
          "sends %d columns, and the limit is 1,000. Map the ones that you need."
              .formatted(mapping.size()));
    }
    Map<List<String>, Stored> byPath = new HashMap<>();
    for (Mapped old : before) {
      old.column().ifPresent(stored -> byPath.put(old.path(), stored));
      old.column().ifPresent(stored -> byColumn.put(stored.name(), stored));
    }
    List<Mapped> fields = new ArrayList<>();
    for (MappedField field : mapping) {
      if (field instanceof MappedField.Constant constant) {
        fields.add(
            new Mapped(
                field.path(),
                Optional.empty(),
                Optional.of(Json.write(constant.value())),
                Optional.empty()));
        continue;
      }
      MappedField.FromColumn from = (MappedField.FromColumn) field;
      Column column = find(from.column(), "mapped column");
      Stored same = byPath.get(field.path());
      Stored stored = keys.get(column.name());
      if (stored == null) {
        Stored earlier = same != null ? same : byColumn.get(column.name());
        List<Slot> slots = new ArrayList<>(earlier == null ? List.of() : earlier.slots());
        if (same == null
            || same.slot().number() <= keys.size()
            || !same.slot().type().equals(column.storedType())) {
          slots.add(0, new Slot(++slotCount, column.storedType(), since));
        }
        stored = store(column, slots.toArray(Slot[]::new));
      }
      if (same != null && !same.slot().type().equals(column.storedType())) {
        notes.add(
            "Field '%s' was %s and is now %s, so every row counts as changed."
                .formatted(
                    String.join(".", field.path()), same.slot().type(), column.storedType()));
      }
      fields.add(
          new Mapped(
              field.path(),
              Optional.of(stored),
              Optional.empty(),
              Optional.of(true).filter(it -> from.skipNulls())));
    }
    if (slotCount > MAX_SLOTS) {
      throw failure("has had more fields than its tables can hold. " + reset());
    }
    return fields;
  }

  private Stored store(Column column, Slot... slots) {
    sources.put(slots[0], column);
    return new Stored(column.name(), column.declaredType(), List.of(slots));
  }

  private Slot matchSlot(String name) {
    // A CRM's field names ignore case, and a warehouse spells its columns in a case of its own.
    return layout.fields().stream()
        .filter(field -> tracked ? field.name().equalsIgnoreCase(name) : field.name().equals(name))
        .flatMap(field -> field.column().stream())
        .findFirst()
        .orElseThrow(() -> failure("matches on '%s', but maps no column to it.".formatted(name)))
        .slot();
  }

  private Column cursorColumn(String name) {
    Column column = find(name, "cursor column");
    if (!column.temporal()) {
      throw failure(
          "has the cursor '%s', of type %s. Choose a date or a timestamp."
              .formatted(name, column.declaredType()));
    }
    return column;
  }

  private Column find(String name, String role) {
    Column exact = columns.get(name);
    if (exact != null) {
      return exact;
    }
    List<Column> alike =
        columns.values().stream().filter(it -> it.name().equalsIgnoreCase(name)).toList();
    if (alike.size() == 1) {
      return alike.get(0);
    }
    throw failure(
        "uses the %s '%s', but its model has %s. %s"
            .formatted(
                role,
                name,
                String.join(", ", columns.keySet()),
                alike.isEmpty()
                    ? "Select that column, or edit the connection to do without it."
                    : "Spell it exactly as one of those."));
  }

  private void requireSameIdentity(Map<String, String> recorded) {
    Set<String> labels = new TreeSet<>(recorded.keySet());
    labels.addAll(identity.keySet());
    String differences =
        labels.stream()
            .filter(label -> !Objects.equals(recorded.get(label), identity.get(label)))
            .map(
                label ->
                    "%s was '%s' and is now '%s'"
                        .formatted(
                            label,
                            recorded.getOrDefault(label, "not set"),
                            identity.getOrDefault(label, "not set")))
            .collect(Collectors.joining("; "));
    if (!differences.isEmpty()) {
      throw failure(
          "has state for another key or destination: %s. Undo the change, or start afresh. %s"
              .formatted(differences, reset()));
    }
  }

  private String reset() {
    return "'backhaul reset %s' forgets the state, and the next run sends every row."
        .formatted(connection.id());
  }

  private SyncException failure(String predicate) {
    return new SyncException("Connection '" + connection.id() + "' " + predicate);
  }

  private static String text(Model model) {
    return model instanceof Model.Table table ? table.name() : ((Model.Query) model).sql().strip();
  }
}
