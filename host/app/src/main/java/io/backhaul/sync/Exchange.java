package io.backhaul.sync;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One request and what came of it, with no secret in it.
 *
 * @param rows the positions of the rows in its batch
 * @param attempt which attempt at this batch it was, from 1
 * @param failure why there was no answer, if there was none
 */
public record Exchange(
    List<OutcomeGroup.Span> rows,
    int attempt,
    Instant startedAt,
    long micros,
    String method,
    String url,
    Message request,
    Optional<Integer> status,
    Optional<Message> response,
    Optional<String> failure) {

  /**
   * Headers and a body.
   *
   * @param body empty if it was not kept
   * @param bytes the size of the body, as far as it was read
   * @param cut whether only the start of the body is here
   */
  public record Message(
      Map<String, String> headers, Optional<String> body, int bytes, boolean cut) {}

  public int size() {
    return rows.stream().mapToInt(span -> span.to() - span.from()).sum();
  }

  public boolean carried(int position) {
    return rows.stream().anyMatch(span -> span.from() <= position && position < span.to());
  }
}
