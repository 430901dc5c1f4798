package io.backhaul.fakes.salesforce;

import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;

/** The kinds of request that the fake knows. */
public enum Call {
  TOKEN("POST /services/oauth2/token"),
  RESOURCES("GET {v}"),
  LIMITS("GET {v}/limits"),
  OBJECTS("GET {v}/sobjects"),
  DESCRIBE("GET {v}/sobjects/(\\w+)/describe"),
  QUERY("GET {v}/query(?:/([\\w-]+))?"),
  UPSERT("PATCH {v}/composite/sobjects/(\\w+)/(\\w+)"),
  UPDATE("PATCH {v}/composite/sobjects"),
  DELETE("DELETE {v}/composite/sobjects"),
  CREATE_JOB("POST {v}/jobs/ingest"),
  UPLOAD("PUT {v}/jobs/ingest/(\\w+)/batches"),
  /** Starts or aborts a job. */
  SET_JOB_STATE("PATCH {v}/jobs/ingest/(\\w+)"),
  POLL("GET {v}/jobs/ingest/(\\w+)"),
  RESULTS("GET {v}/jobs/ingest/(\\w+)/((?i:successfulResults|failedResults|unprocessedrecords))");

  final Pattern line;

  Call(String line) {
    this.line = Pattern.compile(line.replace("{v}", "/services/data/v\\d+\\.0") + "/?$");
  }

  static Optional<Call> of(String line) {
    return Arrays.stream(values()).filter(it -> it.line.matcher(line).matches()).findFirst();
  }
}
