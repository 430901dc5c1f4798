package io.backhaul.fakes.salesforce;

import io.backhaul.spi.Json;
import jakarta.json.JsonObject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** As much of SOQL as is {@code SELECT a, b FROM c WHERE key IN (...)}, in pages. */
final class Queries {
  private static final Pattern SELECT =
      Pattern.compile("(?is)SELECT (.+?) FROM (\\w+)(?: WHERE (\\w+) IN ?\\((.+)\\))?");
  private static final Pattern LITERAL =
      Pattern.compile("\\G *(?:'((?:[^'\\\\\\n\\r]|\\\\[nrt'\"\\\\])*+)'|(-?[0-9.]+)) *(?:,|\\z)");

  private record Cursor(List<JsonObject> records, int from) {}

  private final Org org;
  private final Map<String, Cursor> cursors = new HashMap<>();

  Queries(Org org) {
    this.org = org;
  }

  Reply query(String soql) {
    Matcher select = SELECT.matcher(soql);
    if (!select.matches()) {
      throw new Fault("MALFORMED_QUERY", "unexpected token");
    }
    Table table = org.table(select.group(2));
    List<Field> fields = Stream.of(select.group(1).split(", ?")).map(table::field).toList();
    if (fields.stream().distinct().count() < fields.size()) {
      throw new Fault("INVALID_FIELD", "duplicate field selected");
    }
    Collection<Map<String, String>> found =
        select.group(3) == null
            ? table.records.values()
            : among(table, table.field(select.group(3)), select.group(4));
    return page(new Cursor(found.stream().map(it -> json(table, fields, it)).toList(), 0));
  }

  Reply more(String locator) {
    Cursor cursor = cursors.get(locator);
    if (cursor == null) {
      throw new Fault("INVALID_QUERY_LOCATOR", "invalid query locator");
    }
    return page(cursor);
  }

  private static List<Map<String, String>> among(Table table, Field key, String list) {
    List<Map<String, String>> found = new ArrayList<>();
    Matcher literal = LITERAL.matcher(list);
    for (int end = 0; end < list.length(); end = literal.end()) {
      if (!literal.find()) {
        throw new Fault("MALFORMED_QUERY", "unexpected token at " + end);
      }
      if (key.isNumber() != (literal.group(1) == null)) {
        throw new Fault("INVALID_FIELD", "value of filter criterion must be of type " + key.type());
      }
      String value =
          key.isNumber() ? key.stored(literal.group(2)) : literal.group(1).translateEscapes();
      if (key.type().equals("id") && !value.matches("[a-zA-Z0-9]{15}([A-Z0-5]{3})?")) {
        throw new Fault("INVALID_QUERY_FILTER_OPERATOR", "invalid ID field: " + value);
      }
      found.addAll(table.find(key, key.type().equals("id") ? key.stored(value) : value));
    }
    return List.copyOf(new LinkedHashSet<>(found));
  }

  private JsonObject json(Table table, List<Field> fields, Map<String, String> record) {
    var json = Json.object().add("attributes", Json.object().add("type", table.name));
    boolean colon = org.quirks.contains(Quirk.OFFSET_HAS_A_COLON);
    fields.forEach(it -> json.add(it.name(), it.json(record.getOrDefault(it.name(), ""), colon)));
    return json.build();
  }

  private Reply page(Cursor cursor) {
    int total = cursor.records().size();
    int size = org.quirks.contains(Quirk.SHORT_QUERY_PAGES) ? 2 : 2_000;
    int to = Math.min(total, cursor.from() + size);
    var records = Json.array();
    cursor.records().subList(cursor.from(), to).forEach(records::add);
    var page = Json.object().add("totalSize", total).add("done", to == total);
    if (to < total) {
      String locator = org.newId("01g") + "-" + to;
      cursors.put(locator, new Cursor(cursor.records(), to));
      page.add("nextRecordsUrl", "/services/data/v66.0/query/" + locator);
    }
    return Reply.json(200, page.add("records", records).build());
  }
}
