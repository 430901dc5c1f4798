package io.backhaul.definition;

import static java.util.stream.Collectors.joining;

import io.backhaul.spi.SyncException;
import java.util.List;

/** A definition, or a change to one, is refused. Nothing was written. */
public final class InvalidDefinitionException extends SyncException {
  private final List<Problem> problems;

  InvalidDefinitionException(List<Problem> problems) {
    super(problems.stream().map(Problem::toString).collect(joining("\n")));
    this.problems = List.copyOf(problems);
  }

  /** In the order of their lines. */
  public List<Problem> problems() {
    return problems;
  }
}
