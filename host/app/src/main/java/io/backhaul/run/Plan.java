package io.backhaul.run;

import io.backhaul.spi.destination.Operation;
import java.util.List;
import java.util.Map;

/**
 * What the next run would do. Nothing has been sent, so whatever would be counts as unsent.
 *
 * @param held how many deletes would wait for approval
 * @param requests samples, with no secret in them
 */
public record Plan(
    String connection, Counts counts, long held, List<String> notes, List<Sample> requests) {

  public record Sample(
      Operation operation, String method, String url, Map<String, String> headers, String body) {}
}
