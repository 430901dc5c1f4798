package io.backhaul.definition;

import jakarta.json.JsonValue;
import java.util.List;

/** One entry of a mapping. Its path runs from the outside in: traits.plan is [traits, plan]. */
public sealed interface MappedField {
  List<String> path();

  record FromColumn(List<String> path, String column, boolean skipNulls) implements MappedField {}

  record Constant(List<String> path, JsonValue value) implements MappedField {}
}
