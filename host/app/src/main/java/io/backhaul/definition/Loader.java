package io.backhaul.definition;

import java.util.Optional;
import java.util.function.Function;

/** Has the plugins configure stored documents, which they may no longer accept. */
record Loader(Review review, DefinitionTable table) {
  SourceDefinition source(Name name, Document document) {
    return valid(problems -> source(name, document, problems)).definition().orElseThrow();
  }

  DestinationDefinition destination(Name name, Document document) {
    return valid(problems -> destination(name, document, problems)).definition().orElseThrow();
  }

  Pipeline pipeline(Name name, Document document) {
    Problems problems = new Problems(Optional.empty());
    Name from = document.reference(Kind.SOURCE);
    Name to = document.reference(Kind.DESTINATION);
    Review.OfSource source = source(from, table.get(from), problems);
    Review.OfDestination destination = destination(to, table.get(to), problems);
    Review.OfConnection connection =
        review.connection(
            name.id(),
            Place.of(name, document.revealed(), problems),
            Optional.empty(),
            Optional.of(destination));
    problems.throwIfAny();
    return new Pipeline(
        connection.definition().orElseThrow(),
        source.definition().orElseThrow(),
        destination.definition().orElseThrow(),
        connection.target().orElseThrow());
  }

  private Review.OfSource source(Name name, Document document, Problems problems) {
    Place place = Place.of(name, document.revealed(), problems);
    return review.source(name.id(), place, Optional.empty());
  }

  private Review.OfDestination destination(Name name, Document document, Problems problems) {
    Place place = Place.of(name, document.revealed(), problems);
    return review.destination(name.id(), place, Optional.empty());
  }

  private static <T> T valid(Function<Problems, T> reviewing) {
    Problems problems = new Problems(Optional.empty());
    T reviewed = reviewing.apply(problems);
    problems.throwIfAny();
    return reviewed;
  }
}
