package io.backhaul.plugins.http;

import io.backhaul.spi.Mistakes;
import io.backhaul.spi.Settings;
import io.backhaul.spi.destination.Operation;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the endpoint of each operation from a target's settings. */
final class Endpoints {
  private final Service service;
  private final Settings target;
  private final Optional<SegmentEvents> events;
  private final boolean batched;
  private final boolean form;

  Endpoints(Service service, Settings target, Optional<SegmentEvents> events) {
    this.service = service;
    this.target = target;
    this.events = events;
    this.batched = target.has("batch_size");
    this.form = target.text("format").equals("form");
  }

  Map<Operation, Endpoint> read(Mistakes mistakes) {
    if (form && batched) {
      mistakes
          .at("batch_size")
          .add("cannot be used with format form, which sends one row a request");
    }
    Map<Operation, Endpoint> endpoints = new EnumMap<>(Operation.class);
    for (Operation operation : Operation.values()) {
      String name = operation.word();
      if (target.has(name)) {
        endpoints.put(operation, endpoint(name, mistakes.at(name)));
        if (operation != Operation.DELETE && target.has("upsert")) {
          mistakes
              .at(name)
              .add("cannot be used with upsert. Give either upsert, or insert and update");
        }
      }
    }
    if (target.has("upsert")
        || (events.isPresent() && !target.has("insert") && !target.has("update"))) {
      Endpoint upsert = endpoint("upsert", mistakes.at("upsert"));
      endpoints.put(Operation.INSERT, upsert);
      endpoints.put(Operation.UPDATE, upsert);
    }
    if (endpoints.isEmpty()) {
      mistakes.add("needs an endpoint, such as upsert: {method: POST, path: /customers}");
    }
    return endpoints;
  }

  private Endpoint endpoint(String name, Mistakes mistakes) {
    Settings settings = target.group(name);
    boolean deletes = name.equals("delete");
    // The spec has no event for a removal, so a delete is an ordinary request in any format.
    Optional<SegmentEvents> spec = deletes ? Optional.empty() : events;
    Body body =
        spec.isPresent()
            ? withoutShape(spec.get(), settings, mistakes)
            : ShapedBody.read(settings, batched, form, mistakes);
    String path =
        settings.optionalText("path").or(() -> spec.map(it -> it.defaultPath(batched))).orElse("");
    UrlTemplate url = new UrlTemplate(service.base(), path, deletes, mistakes.at("path"));
    Headers headers = headers(settings.textMap("headers"), body, mistakes.at("headers"));

    List<Placeholder> outside =
        Stream.concat(url.placeholders().stream(), headers.placeholders().stream()).toList();
    for (Placeholder placeholder : outside) {
      if (placeholder.wholeBatch() || placeholder.kind() == Placeholder.Kind.ROW) {
        placeholder.report("can stand only in a body", mistakes);
      } else if (batched && placeholder.perRow()) {
        placeholder.report(
            "differs from row to row, but with batch_size a request carries many. Remove one of them",
            mistakes);
      }
    }
    if (deletes
        && body instanceof ShapedBody shaped
        && !shaped.namesRow()
        && outside.stream().noneMatch(Placeholder::perRow)) {
      mistakes.add(
          "does not say which row to delete. Use {{ key }} or {{ row.FIELD }} in its path or body");
    }
    return new Endpoint(settings.text("method"), path, url, headers, body, batched, service.gzip());
  }

  private Headers headers(Map<String, String> own, Body body, Mistakes mistakes) {
    for (String name : own.keySet()) {
      if (service.signsInWith(name)) {
        mistakes
            .at(name)
            .add("is already one of the destination's credentials. Remove one of them");
      }
    }
    Map<String, String> inherited = Headers.byName();
    body.contentType().ifPresent(type -> inherited.put("Content-Type", type));
    inherited.putAll(service.headers());
    return new Headers(inherited, own, mistakes);
  }

  private static Body withoutShape(SegmentEvents events, Settings endpoint, Mistakes mistakes) {
    for (String key : List.of("body", "item")) {
      if (endpoint.has(key)) {
        mistakes
            .at(key)
            .add(
                "cannot be used with format identify or track, where the mapping shapes the event");
      }
    }
    return events;
  }
}
