package io.backhaul.spi.destination;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * An HTTP request.
 *
 * @param body empty for none
 * @param gzip whether the host compresses the body and says so in Content-Encoding
 */
@SuppressWarnings("ArrayRecordComponent") // Bodies are large, and never compared.
public record Request(
    String method, URI url, Map<String, String> headers, byte[] body, boolean gzip) {

  public static Request json(String method, URI url, byte[] body) {
    return new Request(method, url, Map.of("Content-Type", "application/json"), body, false);
  }

  /** Posts a form that is to be answered in JSON, as OAuth's endpoints take. */
  public static Request form(URI url, Map<String, String> form, Map<String, String> headers) {
    Map<String, String> all = new HashMap<>(headers);
    all.put("Content-Type", "application/x-www-form-urlencoded");
    all.put("Accept", "application/json");
    String body =
        form.entrySet().stream()
            .map(it -> Percent.encode(it.getKey()) + "=" + Percent.encode(it.getValue()))
            .collect(Collectors.joining("&"));
    return new Request("POST", url, Map.copyOf(all), body.getBytes(UTF_8), false);
  }
}
