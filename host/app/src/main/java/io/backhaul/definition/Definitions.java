package io.backhaul.definition;

import static java.util.Objects.requireNonNull;

import io.backhaul.access.Audit;
import io.backhaul.access.Caller;
import io.backhaul.plugin.Plugins;
import io.backhaul.spi.Json;
import io.backhaul.spi.Setting;
import io.backhaul.spi.Settings;
import io.backhaul.store.SecretKey;
import io.backhaul.store.Store;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jooq.DSLContext;

/**
 * The one door to sources, destinations and connections. Contacts none of them, and is thread-safe.
 * A method throws {@link InvalidDefinitionException}, having written nothing, or {@link
 * UnknownDefinitionException} for an id that is not stored.
 */
public final class Definitions {
  private final Store store;
  private final SecretKey key;
  private final Clock clock;
  private final Review review;
  private final DefinitionTable table;
  private final Loader loader;
  private final Author author;

  /** Its changes are those of the command line's user. */
  public Definitions(Store store, SecretKey key, Plugins plugins, Clock clock) {
    this(store, key, new Review(plugins, key), clock, Caller.commandLine());
  }

  private Definitions(Store store, SecretKey key, Review review, Clock clock, Caller caller) {
    this.store = store;
    this.key = key;
    this.clock = clock;
    this.review = review;
    table = new DefinitionTable(store.sql(), key);
    loader = new Loader(review, table);
    author = new Author(caller, new Audit(store, clock));
  }

  /** The same definitions, changed in this caller's name and within their data access. */
  public Definitions by(Caller caller) {
    return new Definitions(store, key, review, clock, caller);
  }

  /** The keys of a kind, apart from those that a plugin declares. */
  public static List<Setting> hostKeys(Kind kind) {
    Setting type =
        Setting.text("type", "The plugin's type, which declares further keys.").required();
    Stream<Setting> keys =
        switch (kind) {
          case SOURCE -> Stream.of(type);
          case DESTINATION -> Stream.concat(Stream.of(type), DestinationKeys.SETTINGS.stream());
          case CONNECTION -> ConnectionKeys.settings(List.of()).stream();
          case ALERT -> AlertKeys.SETTINGS.stream();
        };
    return Stream.concat(keys, Stream.of(Form.ENABLED)).toList();
  }

  /** Saves everything that a YAML file defines, or nothing. Expands its variables. */
  public List<Saved> apply(Path file, Map<String, String> environment) {
    return apply(DefinitionFile.read(file, environment));
  }

  /** Likewise, if the author may change all of it. */
  public List<Saved> apply(DefinitionFile file) {
    Map<Name, Place> drafts = Revision.drafts(new Place(file.problems, "", file.root));
    drafts.keySet().forEach(author::requireRights);
    return save(drafts, file.problems);
  }

  /** Saves one definition as it is given, expanding nothing. */
  public Saved put(Kind kind, String id, JsonObject definition) {
    Problems problems = new Problems(Optional.empty());
    Name name = new Name(kind, id);
    return save(Map.of(name, Place.of(name, definition, problems)), problems).get(0);
  }

  /** What {@link #put} would save, masked. Saves nothing. */
  public JsonObject validate(Kind kind, String id, JsonObject draft) {
    return unsaved(new Name(kind, id), draft).masked();
  }

  /** Removes one definition, unless a connection uses it. */
  public void delete(Kind kind, String id) {
    Name name = new Name(kind, id);
    store.write(
        sql -> {
          DefinitionTable locked = new DefinitionTable(sql, key);
          author.requireData(name, Optional.of(locked.get(name)), Optional.empty());
          requireUnused(name, locked);
          locked.delete(name);
          if (kind == Kind.CONNECTION) {
            new Timetable(sql).remove(id);
          }
          new Outbox(sql).forget(name);
          author.deleted(sql, name);
          return name;
        });
  }

  /** Throws what {@link #delete} would if a connection uses it. */
  public void requireUnused(Kind kind, String id) {
    requireUnused(new Name(kind, id), table);
  }

  private static void requireUnused(Name name, DefinitionTable table) {
    List<String> users = users(name, table.all());
    if (!users.isEmpty()) {
      throw new Problems(Optional.empty())
          .fatal(
              Node.NO_LINE,
              name.path(),
              "These connections %s it: %s. Delete or change them first."
                  .formatted(
                      name.kind() == Kind.CONNECTION ? "run after" : "use",
                      String.join(", ", users)));
    }
  }

  /** In alphabetical order. */
  public List<String> ids(Kind kind) {
    return table.ids(kind);
  }

  /** The kinds that have a definition of this id: at least one. */
  public List<Kind> kinds(String id) {
    List<Kind> kinds = Arrays.stream(Kind.values()).filter(it -> ids(it).contains(id)).toList();
    if (kinds.isEmpty()) {
      throw new UnknownDefinitionException(
          "source, destination or connection",
          id,
          Arrays.stream(Kind.values()).flatMap(kind -> ids(kind).stream()).distinct().toList());
    }
    return kinds;
  }

  /** With its secrets masked. {@link #put} accepts it unchanged. */
  public JsonObject get(Kind kind, String id) {
    return table.get(new Name(kind, id)).masked();
  }

  /** The masked definitions of one kind, by id in alphabetical order. */
  public JsonObject list(Kind kind) {
    return section(kind, table.all());
  }

  /** Every definition, masked, as a file that {@link #apply} accepts unchanged. */
  public String yaml() {
    return yaml(Optional.empty(), (kind, id) -> true);
  }

  /** Likewise, the definitions of any kind that have this id. */
  public String yaml(String id) {
    return yaml(Optional.of(id), (kind, any) -> true);
  }

  /** Likewise, those that are shown, of this id or of any. */
  public String yaml(Optional<String> only, BiPredicate<Kind, String> shown) {
    only.ifPresent(this::kinds);
    Map<Name, Document> documents = table.all();
    documents
        .keySet()
        .removeIf(it -> !only.orElse(it.id()).equals(it.id()) || !shown.test(it.kind(), it.id()));
    return file(documents);
  }

  /** Likewise, some of what {@link #list} gave. */
  public static String yaml(Kind kind, Map<String, JsonValue> byId) {
    return YamlWriter.write(
        Json.object().add(kind.plural(), Json.PROVIDER.createObjectBuilder(byId)).build());
  }

  public List<AlertDefinition> alerts() {
    return table.all(Kind.ALERT).entrySet().stream()
        .map(it -> AlertKeys.read(it.getKey().id(), it.getValue()))
        .toList();
  }

  /** Empty also if there is no such connection. */
  public Optional<DbtCloud> dbtCloud(String connectionId) {
    return Optional.of(connectionId)
        .filter(ids(Kind.CONNECTION)::contains)
        .map(id -> table.get(new Name(Kind.CONNECTION, id)).revealed())
        .flatMap(values -> DbtCloud.of(new Settings(List.of(DbtCloud.SETTING), values)));
  }

  public SourceDefinition source(String id) {
    Name name = new Name(Kind.SOURCE, id);
    return loader.source(name, table.get(name));
  }

  /** As it would be after {@link #put}, like the other methods that take a draft. */
  public SourceDefinition source(String id, JsonObject draft) {
    Name name = new Name(Kind.SOURCE, id);
    return loader.source(name, unsaved(name, draft));
  }

  public DestinationDefinition destination(String id) {
    Name name = new Name(Kind.DESTINATION, id);
    return loader.destination(name, table.get(name));
  }

  public DestinationDefinition destination(String id, JsonObject draft) {
    Name name = new Name(Kind.DESTINATION, id);
    return loader.destination(name, unsaved(name, draft));
  }

  /** Validates all three parts again, since a plugin may have changed since they were saved. */
  public Pipeline pipeline(String connectionId) {
    Name name = new Name(Kind.CONNECTION, connectionId);
    return loader.pipeline(name, table.get(name));
  }

  public Pipeline pipeline(String connectionId, JsonObject draft) {
    Name name = new Name(Kind.CONNECTION, connectionId);
    return loader.pipeline(name, unsaved(name, draft));
  }

  private Document unsaved(Name name, JsonObject draft) {
    Problems problems = new Problems(Optional.empty());
    Map<Name, Place> drafts = Map.of(name, Place.of(name, draft, problems));
    return requireNonNull(revise(table.all(), drafts, problems).get(name));
  }

  private Map<Name, Document> revise(
      Map<Name, Document> stored, Map<Name, Place> drafts, Problems problems) {
    drafts.forEach(
        (name, draft) ->
            author.requireData(name, Optional.ofNullable(stored.get(name)), Optional.of(draft)));
    Map<Name, Document> documents = new Revision(review, stored, drafts).documents();
    problems.throwIfAny();
    return documents;
  }

  /**
   * Validates within the transaction, so that no other writer can remove what a draft refers to.
   * Reading every definition first also keeps a second secret key out of the store.
   */
  private List<Saved> save(Map<Name, Place> drafts, Problems problems) {
    return store.write(
        sql -> {
          DefinitionTable locked = new DefinitionTable(sql, key);
          Map<Name, Document> stored = locked.all();
          Map<Name, Document> documents = revise(stored, drafts, problems);
          stored.forEach(
              (name, before) -> {
                Document after = documents.get(name);
                if (after != null) {
                  Author.checkFailures(sql, name, before, after, requireNonNull(drafts.get(name)));
                }
              });
          problems.throwIfAny();
          List<Saved> saved = new ArrayList<>();
          documents.forEach(
              (name, document) -> {
                Optional<Document> before = Optional.ofNullable(stored.get(name));
                Saved result = new Saved(name.kind(), name.id(), effect(before, document));
                if (result.effect() != Saved.Effect.UNCHANGED) {
                  locked.put(name, document, clock.instant());
                  reschedule(sql, name, before, document);
                  author.saved(sql, result, before, document);
                }
                saved.add(result);
              });
          return List.copyOf(saved);
        });
  }

  /** Any other edit leaves the next tick where it is. */
  private void reschedule(DSLContext sql, Name name, Optional<Document> before, Document after) {
    if (name.kind() == Kind.CONNECTION
        && !before.map(Document::schedule).equals(Optional.of(after.schedule()))) {
      new Timetable(sql).put(name.id(), Schedule.parse(after.schedule()), clock.instant());
    }
  }

  private static Saved.Effect effect(Optional<Document> before, Document after) {
    return before
        .map(it -> it.sameAs(after) ? Saved.Effect.UNCHANGED : Saved.Effect.UPDATED)
        .orElse(Saved.Effect.CREATED);
  }

  private static List<String> users(Name used, Map<Name, Document> stored) {
    return stored.entrySet().stream()
        .filter(it -> it.getKey().kind() == Kind.CONNECTION)
        .filter(it -> it.getValue().uses(used))
        .map(it -> it.getKey().id())
        .toList();
  }

  private static String file(Map<Name, Document> documents) {
    JsonObjectBuilder file = Json.object();
    for (Kind kind : Kind.values()) {
      JsonObject section = section(kind, documents);
      if (!section.isEmpty()) {
        file.add(kind.plural(), section);
      }
    }
    return YamlWriter.write(file.build());
  }

  private static JsonObject section(Kind kind, Map<Name, Document> documents) {
    JsonObjectBuilder section = Json.object();
    documents.forEach(
        (name, document) -> {
          if (name.kind() == kind) {
            section.add(name.id(), document.masked());
          }
        });
    return section.build();
  }
}
