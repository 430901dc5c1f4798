package io.backhaul.definition;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.StreamEndEvent;
import org.snakeyaml.engine.v2.nodes.Tag;

/**
 * Builds nodes from parser events. The library's own composer would recurse without a limit, stop
 * at the first duplicate key, and put a password that starts with * in its message.
 */
final class YamlReader {
  static final int MAX_VALUES = 250_000;
  static final int MAX_CHARACTERS = 8 << 20;
  static final String MERGE_KEY = "<<";

  private final YamlText text;
  private final Map<String, String> environment;
  private final Problems problems;
  private final Map<Anchor, Node> anchors = new HashMap<>();
  private int values;
  private long characters;

  private YamlReader(YamlText text, Map<String, String> environment, Problems problems) {
    this.text = text;
    this.environment = environment;
    this.problems = problems;
  }

  static Node read(YamlText text, Map<String, String> environment, Problems problems) {
    return new YamlReader(text, environment, problems).stream();
  }

  private Node stream() {
    Node root = new Node.Scalar(Node.NO_LINE, Node.Type.NULL, "");
    for (Event event = text.next(); !(event instanceof StreamEndEvent); event = text.next()) {
      if (event instanceof NodeEvent) {
        Node document = node(event, "", line(event), 0);
        if (root.absent()) {
          root = document;
        } else if (!document.absent()) {
          throw problems.fatal(
              document.line(), "", "Expected one YAML document. Remove the --- above this line.");
        }
      }
    }
    return root;
  }

  private Node node(Event event, String key, int line, int depth) {
    if (event instanceof AliasEvent alias) {
      return alias(alias, key, line, depth);
    }
    count(line, depth);
    Node node;
    if (event instanceof ScalarEvent scalar) {
      node = scalar(scalar, key, line);
    } else {
      node =
          event instanceof MappingStartEvent start
              ? entries(start.isFlow(), key, line, depth)
              : items(key, line, depth);
      if (((CollectionStartEvent) event).getTag().isPresent()) {
        node = tagged(line, key);
      }
    }
    Optional<Anchor> anchor = ((NodeEvent) event).getAnchor();
    if (anchor.isPresent()) {
      anchors.put(anchor.get(), node);
    }
    return node;
  }

  private Node scalar(ScalarEvent scalar, String key, int line) {
    if (scalar.getTag().filter(tag -> !tag.equals(Tag.STR.getValue())).isPresent()) {
      return tagged(line, key);
    }
    String written = scalar.getValue();
    grow(line, written.length());
    Node.Type type =
        scalar.isPlain() && scalar.getTag().isEmpty()
            ? Node.Type.ofUnquoted(written)
            : Node.Type.TEXT;
    return Variables.expand(
            written, environment, size -> grow(line, size), why -> problems.add(line, key, why))
        .<Node>map(expanded -> new Node.Scalar(line, type, expanded))
        .orElseGet(() -> new Node.Unreadable(line));
  }

  private Node items(String key, int line, int depth) {
    List<Node> items = new ArrayList<>();
    for (Event item = text.next(); !(item instanceof CollectionEndEvent); item = text.next()) {
      items.add(node(item, key, line(item), depth + 1));
    }
    return new Node.Items(line, items);
  }

  private Node entries(boolean braces, String key, int line, int depth) {
    Map<String, Node> entries = new LinkedHashMap<>();
    Map<String, Integer> lines = new HashMap<>();
    boolean readable = true;
    for (Event next = text.next(); !(next instanceof CollectionEndEvent); next = text.next()) {
      int at = line(next);
      if (!(next instanceof ScalarEvent name)) {
        node(next, key, at, depth + 1);
        node(text.next(), key, at, depth + 1);
        problems.add(at, key, "Expected a key. " + YamlText.QUOTE_PLACEHOLDERS);
        readable = false;
        continue;
      }
      grow(at, name.getValue().length());
      String path = Place.join(key, name.getValue());
      Node value = node(text.next(), path, at, depth + 1);
      if (braces && value instanceof Node.Scalar it && it.absent() && it.text().isEmpty()) {
        // Not named, because in {token:abc} and {token: ab,c} the supposed key is a secret.
        problems.add(
            at,
            key,
            "An entry in braces has no value. Put a space after each colon, and quotes around a"
                + " value that holds a comma.");
        continue;
      }
      Integer first = lines.putIfAbsent(name.getValue(), at);
      if (first != null) {
        problems.add(at, path, "This key is also on line " + first + ". Keep one of them.");
      } else if (name.isPlain() && name.getValue().equals(MERGE_KEY)) {
        readable &= merge(new Place(problems, path, value), entries);
      } else {
        entries.put(name.getValue(), value);
      }
    }
    return readable ? new Node.Entries(line, entries) : new Node.Unreadable(line);
  }

  private boolean merge(Place merged, Map<String, Node> entries) {
    List<Node> parts =
        merged.node() instanceof Node.Items list ? list.items() : List.of(merged.node());
    for (Node part : parts) {
      if (!(part instanceof Node.Entries other)) {
        merged.report("Expected keys and values to merge, as in '<<: *defaults'.");
        return false;
      }
      other.entries().forEach(entries::putIfAbsent);
    }
    return true;
  }

  private Node alias(AliasEvent alias, String key, int line, int depth) {
    Node node = anchors.get(alias.getAlias());
    if (node == null) {
      return unreadable(
          line, key, "No earlier &anchor has this name. Quote a value that starts with *.");
    }
    weigh(node, line, depth);
    return node;
  }

  /** An alias costs nothing here, but as much as a copy to everything that reads it. */
  private void weigh(Node node, int line, int depth) {
    count(line, depth);
    if (node instanceof Node.Scalar scalar) {
      grow(line, scalar.text().length());
    } else if (node instanceof Node.Items list) {
      list.items().forEach(item -> weigh(item, line, depth + 1));
    } else if (node instanceof Node.Entries map) {
      map.entries().keySet().forEach(name -> grow(line, name.length()));
      map.entries().values().forEach(value -> weigh(value, line, depth + 1));
    }
  }

  private void count(int line, int depth) {
    if (depth > Node.MAX_DEPTH) {
      throw Node.tooDeep(problems, line);
    }
    if (++values > MAX_VALUES) {
      throw problems.fatal(
          line, "", "The file holds more than 250,000 values, counting each use of an alias.");
    }
  }

  private void grow(int line, int size) {
    characters += size;
    if (characters > MAX_CHARACTERS) {
      throw problems.fatal(
          line, "", "The file grows beyond 8 MB when its aliases and variables are expanded.");
    }
  }

  private Node tagged(int line, String key) {
    return unreadable(line, key, "YAML tags are not supported. Quote a value that starts with !.");
  }

  private Node unreadable(int line, String key, String message) {
    problems.add(line, key, message);
    return new Node.Unreadable(line);
  }

  private static int line(Event event) {
    return YamlText.line(event.getStartMark());
  }
}
