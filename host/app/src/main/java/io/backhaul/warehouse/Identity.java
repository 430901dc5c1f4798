package io.backhaul.warehouse;

import io.backhaul.definition.Pipeline;
import io.backhaul.spi.source.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The key and the destination that a state belongs to, as labels with their values. */
final class Identity {
  private static final String KEY_LABEL = "primary_key";
  private static final String TRACKED_LABEL = "record tracking";

  private Identity() {}

  static Map<String, String> of(Pipeline pipeline, List<Column> keys) {
    Map<String, String> labels = destination(pipeline);
    labels.put(
        KEY_LABEL,
        keys.stream()
            .map(column -> column.name() + " " + column.storedType())
            .collect(Collectors.joining(", ")));
    return labels;
  }

  static boolean tracked(Map<String, String> recorded) {
    return recorded.containsKey(TRACKED_LABEL);
  }

  static boolean sameDestination(Map<String, String> recorded, Pipeline pipeline) {
    Map<String, String> labels = new HashMap<>(recorded);
    labels.remove(KEY_LABEL);
    return labels.equals(destination(pipeline));
  }

  static void requireSame(
      String connection, Map<String, String> recorded, Map<String, String> identity) {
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
      throw BindingException.needsReset(
          connection,
          "has state for another key or destination: %s. Undo the change, or start afresh."
              .formatted(differences));
    }
  }

  private static Map<String, String> destination(Pipeline pipeline) {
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
}
