package io.backhaul.warehouse;

import io.backhaul.definition.ConnectionDefinition;
import io.backhaul.definition.MappedField;
import io.backhaul.definition.Pipeline;
import io.backhaul.spi.source.Column;
import io.backhaul.spi.source.Model;
import io.backhaul.spi.source.Relation;
import io.backhaul.warehouse.Layout.Mapped;
import io.backhaul.warehouse.Layout.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A definition held against the model's real columns and the state that earlier runs left. */
final class Binding {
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
  final Map<Slot, Column> sources;

  /** The pin is the state that fixed an unmapped model's columns, which outlasts a reset. */
  Binding(Pipeline pipeline, Relation relation, Optional<RecordedRun> last, Optional<State> pin) {
    ConnectionDefinition connection = pipeline.connection();
    this.relation = relation;
    ModelColumns columns = new ModelColumns(connection.id(), relation);
    List<Column> keys =
        connection.primaryKey().stream().map(name -> columns.find(name, "key column")).toList();
    identity = Identity.of(pipeline, keys);
    last.ifPresent(run -> Identity.requireSame(connection.id(), run.state().identity(), identity));

    pinnedModel =
        connection.mapping().isEmpty() ? Optional.of(text(connection.model())) : Optional.empty();
    List<MappedField> mapping =
        pinnedModel.isEmpty()
            ? connection.mapping()
            : columns.asFields(
                pipeline, pin.filter(it -> it.model().equals(pinnedModel)), notes::add);
    Placement placement = new Placement(connection.id(), columns, keys, last, notes::add);
    layout = placement.place(mapping);
    sources = placement.sources;

    pipeline.target().checkFields(layout.fields().stream().map(Mapped::path).toList());
    tracked = pipeline.target().tracksRecords();
    match = pipeline.target().matchOn().map(name -> matchSlot(connection.id(), name));
    ignoresCase = pipeline.target().ignoresCase();
    mayIgnoreCase = ignoresCase || pipeline.target().mayIgnoreCase();
    trimsMatch = pipeline.target().trimsMatch();
    cursor = connection.cursor().map(it -> columns.cursor(it.column()));
  }

  /** Whether the warehouse itself keeps the values of these slots unique. */
  boolean unique(List<Slot> slots) {
    Set<String> names =
        slots.stream()
            .map(slot -> Objects.requireNonNull(sources.get(slot)).name())
            .collect(Collectors.toSet());
    return relation.uniqueKeys().stream().anyMatch(names::containsAll);
  }

  private Slot matchSlot(String connection, String name) {
    // A CRM's field names ignore case, and a warehouse spells its columns in a case of its own.
    return layout.fields().stream()
        .filter(field -> tracked ? field.name().equalsIgnoreCase(name) : field.name().equals(name))
        .flatMap(field -> field.column().stream())
        .findFirst()
        .orElseThrow(
            () ->
                new BindingException(
                    connection, "matches on '%s', but maps no column to it.".formatted(name)))
        .slot();
  }

  private static String text(Model model) {
    return model instanceof Model.Table table ? table.name() : ((Model.Query) model).sql().strip();
  }
}
