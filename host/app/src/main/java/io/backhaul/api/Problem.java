package io.backhaul.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.access.AccessException;
import io.backhaul.access.ThrottledException;
import io.backhaul.definition.InvalidDefinitionException;
import io.backhaul.definition.UnknownDefinitionException;
import io.backhaul.json.Records;
import io.backhaul.run.RefusedException;
import io.backhaul.spi.SyncException;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An RFC 9457 problem document.
 *
 * @param problems each mistake in a definition that was refused
 */
record Problem(String type, String title, int status, String detail, List<Mistake> problems) {
  static final String MEDIA_TYPE = "application/problem+json";

  private static final Logger LOG = LoggerFactory.getLogger(Problem.class);

  record Mistake(String key, String message) {}

  static Problem of(int status, String detail) {
    return of(status, detail, List.of());
  }

  static void answer(Exception failure, Context http) {
    Problem problem = of(failure, http);
    if (problem.status == 401) {
      http.header("WWW-Authenticate", "Bearer");
    }
    http.status(problem.status).contentType(MEDIA_TYPE).result(problem.bytes());
  }

  byte[] bytes() {
    return Records.write(this).getBytes(UTF_8);
  }

  private static Problem of(int status, String detail, List<Mistake> problems) {
    return new Problem(
        "about:blank", HttpStatus.forStatus(status).getMessage(), status, detail, problems);
  }

  private static Problem of(Exception failure, Context http) {
    String message = String.valueOf(failure.getMessage());
    if (failure instanceof HttpResponseException refusal) {
      return of(refusal.getStatus(), message);
    } else if (failure instanceof InvalidDefinitionException invalid) {
      return of(
          422,
          message,
          invalid.problems().stream().map(it -> new Mistake(it.key(), it.message())).toList());
    } else if (failure instanceof UnknownDefinitionException) {
      return of(404, message);
    } else if (failure instanceof RefusedException refused) {
      return of(status(refused.why()), message);
    } else if (failure instanceof AccessException refused) {
      return of(status(refused.why()), message);
    } else if (failure instanceof ThrottledException throttled) {
      http.header("Retry-After", Long.toString(throttled.seconds()));
      return of(429, message);
    } else if (failure instanceof SyncException) {
      return of(503, message);
    }
    LOG.error("{} {} failed unexpectedly", http.method(), http.path(), failure);
    return of(500, "Backhaul failed unexpectedly, and its log has the details.");
  }

  private static int status(RefusedException.Why why) {
    return switch (why) {
      case UNKNOWN -> 404;
      case CONFLICT -> 409;
      case GONE -> 410;
    };
  }

  private static int status(AccessException.Why why) {
    return switch (why) {
      case UNIDENTIFIED -> 401;
      case DENIED -> 403;
      case UNKNOWN -> 404;
      case TAKEN -> 409;
      case INVALID -> 422;
    };
  }
}
