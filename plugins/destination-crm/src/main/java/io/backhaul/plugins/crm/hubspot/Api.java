package io.backhaul.plugins.crm.hubspot;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.spi.Json;
import io.backhaul.spi.Mistakes;
import io.backhaul.spi.Settings;
import io.backhaul.spi.destination.Address;
import io.backhaul.spi.destination.Percent;
import io.backhaul.spi.destination.Request;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonObjectBuilder;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The addresses of one dated version of the API. */
record Api(Address base, String version) {
  /** The most inputs of a batch call. */
  static final int BATCH = 100;

  static Api read(Settings settings, Mistakes mistakes) {
    Address base = Address.parse(settings.text("base_url"), mistakes.at("base_url"));
    if (base.rest().contains("?")) {
      mistakes.at("base_url").add("must not have a query");
    }
    String version = settings.text("api_version").strip();
    if (!version.matches("[0-9]{4}-[0-9]{2}")) {
      mistakes.at("api_version").add("expected a year and a month, such as 2026-09");
    }
    return new Api(base, Percent.encode(version));
  }

  /** Splits items into what one batch call takes. */
  static <T> List<List<T>> batches(Collection<T> items) {
    List<T> all = List.copyOf(items);
    return IntStream.iterate(0, from -> from < all.size(), from -> from + BATCH)
        .mapToObj(from -> all.subList(from, Math.min(all.size(), from + BATCH)))
        .toList();
  }

  static <T> JsonObjectBuilder inputs(Collection<T> items, Function<T, JsonObjectBuilder> input) {
    JsonArrayBuilder inputs = Json.array();
    items.forEach(item -> inputs.add(input.apply(item)));
    return Json.object().add("inputs", inputs);
  }

  static JsonObjectBuilder id(String id) {
    return Json.object().add("id", id);
  }

  Address address(String path) {
    return new Address(base.origin(), base.prefix().substring(base.origin().length()) + path);
  }

  /** The version stands between an area, such as crm/objects, and the rest. */
  Address address(String area, String... rest) {
    return address(
        Arrays.stream(rest)
            .map(Percent::encode)
            .collect(Collectors.joining("/", "/" + area + "/" + version + "/", "")));
  }

  Request get(String area, String... rest) {
    return new Request("GET", address(area, rest).uri(), Map.of(), new byte[0], false);
  }

  Request objects(String object, String operation, JsonObjectBuilder body) {
    return post(address("crm/objects", object, "batch", operation), body);
  }

  static Request post(Address address, JsonObjectBuilder body) {
    return Request.json("POST", address.uri(), Json.write(body.build()).getBytes(UTF_8));
  }
}
