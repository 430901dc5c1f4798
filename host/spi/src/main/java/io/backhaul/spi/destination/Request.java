package io.backhaul.spi.destination;

import java.net.URI;
import java.util.Map;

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
}
