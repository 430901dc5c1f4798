package io.backhaul.definition;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Definitions that are saved together, judged against each other and against what is stored. */
final class Revision {
  private final Review review;
  private final Map<Name, Document> stored;
  private final Map<Name, Place> drafts;
  private final Map<String, Review.OfDestination> destinations = new HashMap<>();

  /** The drafts come in the order of their kinds. */
  Revision(Review review, Map<Name, Document> stored, Map<Name, Place> drafts) {
    this.review = review;
    this.stored = stored;
    this.drafts = drafts;
  }

  /** The definitions of a file, in the order of their kinds. */
  static Map<Name, Place> drafts(Place file) {
    List<String> sections = Arrays.stream(Kind.values()).map(Kind::plural).toList();
    if (!(file.node() instanceof Node.Entries)) {
      file.report("Expected one or more of the sections " + String.join(", ", sections) + ".");
    }
    Validator.reportUnknown(file.keeping(key -> !key.startsWith("x-")), sections);
    Map<Name, Place> drafts = new LinkedHashMap<>();
    for (Kind kind : Kind.values()) {
      Place section = file.child(kind.plural());
      if (section.expectKeys()) {
        section.entries().keySet().forEach(id -> drafts.put(new Name(kind, id), section.child(id)));
      }
    }
    return drafts;
  }

  /** Reports every mistake. What it returns may be stored only if there was none. */
  Map<Name, Document> documents() {
    Map<Name, Document> documents = new LinkedHashMap<>();
    drafts.forEach(
        (name, place) -> {
          checkId(name, place);
          if (place.expectKeys()) {
            documents.put(name, document(name, place));
          }
        });
    stored.forEach(
        (name, document) -> {
          if (name.kind() == Kind.CONNECTION && !drafts.containsKey(name)) {
            recheck(name, document);
          }
        });
    checkLeaders(documents);
    return documents;
  }

  /** A connection may follow only one that exists, and that does not lead back to it. */
  private void checkLeaders(Map<Name, Document> documents) {
    Map<Name, Document> all = new HashMap<>(stored);
    all.putAll(documents);
    Function<Name, Optional<Name>> leader =
        name -> Optional.ofNullable(all.get(name)).flatMap(Document::leader);
    Set<Name> visited = new HashSet<>();
    drafts.forEach(
        (name, place) -> {
          if (name.kind() != Kind.CONNECTION || leader.apply(name).isEmpty()) {
            return;
          }
          Place after = place.child(ScheduleKeys.NAME).child("after");
          if (after.word().isEmpty()) {
            after.report("Expected the id of a connection.");
          }
          resolve(after, Kind.CONNECTION);
          List<Name> chain = new ArrayList<>();
          Optional<Name> link = Optional.of(name);
          while (link.isPresent() && visited.add(link.get())) {
            chain.add(link.get());
            link = leader.apply(link.get());
          }
          if (link.filter(chain::contains).isPresent()) {
            chain.add(link.get());
            after.report(
                "These would wait for each other in a cycle: %s. Give one of them another schedule."
                    .formatted(String.join(" after ", chain.stream().map(Name::id).toList())));
          }
        });
  }

  private Document document(Name name, Place place) {
    Optional<Document> before = Optional.ofNullable(stored.get(name));
    return switch (name.kind()) {
      case SOURCE -> review.source(name.id(), place, before).document();
      case DESTINATION -> {
        Review.OfDestination destination = review.destination(name.id(), place, before);
        destinations.put(name.id(), destination);
        yield destination.document();
      }
      case ALERT -> AlertKeys.review(place, before, id -> resolve(id, Kind.CONNECTION));
      case CONNECTION -> {
        reference(place, Kind.SOURCE);
        Optional<Review.OfDestination> destination =
            reference(place, Kind.DESTINATION).flatMap(it -> destination(it, place.problems()));
        yield review.connection(name.id(), place, before, destination).document();
      }
    };
  }

  private static void checkId(Name name, Place place) {
    if (name.kind() == Kind.CONNECTION) {
      if (!name.id().matches(name.kind().idPattern())) {
        place.report(
            "Expected an id of up to 40 lower-case letters, digits and underscores, starting with"
                + " a letter. It becomes part of table names.");
      }
    } else if (!name.id().matches(name.kind().idPattern())) {
      place.report(
          "Expected an id of up to 64 letters, digits, underscores and hyphens, starting with a"
              + " letter.");
    }
  }

  private Optional<Name> reference(Place connection, Kind kind) {
    return resolve(connection.child(kind.word()), kind);
  }

  private Optional<Name> resolve(Place place, Kind kind) {
    Name name = new Name(kind, place.word());
    if (drafts.containsKey(name) || stored.containsKey(name)) {
      return Optional.of(name);
    }
    if (!name.id().isEmpty()) {
      List<String> known =
          Stream.concat(drafts.keySet().stream(), stored.keySet().stream())
              .filter(it -> it.kind() == kind)
              .map(Name::id)
              .distinct()
              .toList();
      place.report(UnknownDefinitionException.describe(kind.word(), name.id(), known));
    }
    return Optional.empty();
  }

  private Optional<Review.OfDestination> destination(Name name, Problems problems) {
    Document document = stored.get(name);
    if (document != null && !drafts.containsKey(name)) {
      destinations.computeIfAbsent(
          name.id(),
          id ->
              review.destination(
                  id, Place.of(name, document.revealed(), problems), Optional.empty()));
    }
    return Optional.ofNullable(destinations.get(name.id()));
  }

  /** An edit of a destination may not break a connection that the revision leaves alone. */
  private void recheck(Name connection, Document document) {
    Name used = document.reference(Kind.DESTINATION);
    Place edited = drafts.get(used);
    if (edited == null) {
      return;
    }
    Problems found = new Problems(Optional.empty());
    review.connection(
        connection.id(),
        Place.of(connection, document.revealed(), found),
        Optional.empty(),
        Optional.ofNullable(destinations.get(used.id())));
    for (Problem problem : found.list()) {
      edited.report(
          "The stored connection '%s' would not work with this. %s"
              .formatted(connection.id(), problem));
    }
  }
}
