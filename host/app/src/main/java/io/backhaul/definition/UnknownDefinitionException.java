package io.backhaul.definition;

import io.backhaul.spi.SyncException;
import java.util.Collection;

/** No definition has this id. The message names the nearest that do exist. */
public final class UnknownDefinitionException extends SyncException {
  UnknownDefinitionException(String what, String id, Collection<String> known) {
    super(describe(what, id, known));
  }

  static String describe(String what, String id, Collection<String> known) {
    return "There is no %s '%s'. %s"
        .formatted(
            what,
            Spelling.shorten(id),
            known.isEmpty()
                ? "None is defined: add one with 'backhaul apply FILE'."
                : Spelling.suggest(id, known));
  }
}
