package io.backhaul.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Response;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;

/** What can come between a request and its proper answer. */
enum Outage {
  BUSY,
  FORBIDDEN,
  DOWN,
  /** Applied, and then answered with an error. */
  FAILED_LATE,
  /** Applied, and never answered. */
  LOST;

  static final Duration WAIT = Duration.ofSeconds(7);

  static final class NoAnswerException extends SyncException {
    NoAnswerException() {
      super("The answer was lost.");
    }
  }

  Response answer(Supplier<Response> service) {
    if (this == FAILED_LATE || this == LOST) {
      Response unused = service.get();
    }
    return switch (this) {
      case BUSY -> error(429, Map.of("retry-after", Long.toString(WAIT.toSeconds())), WAIT);
      case FORBIDDEN -> error(403, Map.of(), Duration.ZERO);
      case DOWN -> error(503, Map.of(), Duration.ZERO);
      case FAILED_LATE -> error(502, Map.of(), Duration.ZERO);
      case LOST -> throw new NoAnswerException();
    };
  }

  private static Response error(int status, Map<String, String> headers, Duration wait) {
    return new Response(status, headers, "<html>Not now</html>".getBytes(UTF_8), false, wait);
  }
}
