package io.backhaul.definition;

/** Identifies a definition. */
record Name(Kind kind, String id) {
  /** Its key in a file. */
  String path() {
    return kind.plural() + "." + id;
  }
}
