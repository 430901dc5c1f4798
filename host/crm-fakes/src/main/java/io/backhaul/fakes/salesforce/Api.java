package io.backhaul.fakes.salesforce;

import com.github.tomakehurst.wiremock.http.Request;
import io.backhaul.spi.Json;
import jakarta.json.JsonObject;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;

/** Answers each request, within the org's limits. One thread uses it at a time. */
final class Api {
  final Org org;
  final Tokens tokens = new Tokens();
  final Map<String, Job> jobs = new LinkedHashMap<>();
  final Deque<FakeSalesforce.Fate> fates = new ArrayDeque<>();
  String orgId = "00D000000000001AAA";
  long used;
  long allowance = 1_000_000;
  boolean holdingJobs;
  private final Composite composite;
  private final Queries queries;

  Api(Org org) {
    this.org = org;
    composite = new Composite(org);
    queries = new Queries(org);
  }

  Reply answer(Call call, MatchResult path, Request request, String url) {
    try {
      if (call != Call.TOKEN) {
        admit(request);
      }
      return route(call, path, request, url);
    } catch (Fault fault) {
      return Reply.error(fault.status, fault.code, String.valueOf(fault.getMessage()));
    }
  }

  void advance(Job job) {
    if (job.running() && holdingJobs) {
      job.state = "InProgress";
    } else if (job.running()) {
      job.run(Objects.requireNonNullElse(fates.poll(), FakeSalesforce.Fate.COMPLETES));
    }
  }

  private void admit(Request request) {
    int headers =
        request.getHeaders().all().stream().mapToInt(it -> it.toString().length() + 2).sum();
    if (request.getUrl().length() + headers > 16_384) {
      throw new Fault(414, "URI_TOO_LONG", "The URL and headers take more than 16,384 bytes");
    }
    if (!request.getUrl().matches("(?s)/services/data/v(4[6-9]|5\\d|6[0-6])\\.0.*")) {
      throw new Fault(410, "UNSUPPORTED_API_VERSION", "The version is not supported");
    }
    if (!tokens.valid.contains(request.getHeader("Authorization"))) {
      throw new Fault(401, "INVALID_SESSION_ID", "Session expired or invalid");
    }
    if (used >= allowance) {
      throw new Fault(403, "REQUEST_LIMIT_EXCEEDED", "TotalRequests Limit exceeded.");
    }
    used++;
  }

  private Reply route(Call call, MatchResult path, Request request, String url) {
    boolean assign = !"FALSE".equalsIgnoreCase(request.getHeader("Sforce-Auto-Assign"));
    String identity = Tokens.IDENTITY.formatted(orgId);
    return switch (call) {
      case TOKEN ->
          tokens.issue(
              request.getBodyAsString(),
              url,
              identity,
              org.quirks.contains(Quirk.TOKEN_HAS_EXPIRES_IN));
      case RESOURCES -> Reply.json(200, Json.object().add("identity", identity).build());
      case LIMITS -> limits();
      case OBJECTS -> objects();
      case DESCRIBE -> describe(org.table(path.group(1)));
      case QUERY ->
          path.group(1) == null
              ? queries.query(request.queryParameter("q").firstValue())
              : queries.more(path.group(1));
      case UPSERT ->
          composite.upsert(org.table(path.group(1)), path.group(2), json(request), assign);
      case UPDATE -> composite.update(json(request), assign);
      case DELETE -> composite.delete(request.queryParameter("ids").firstValue());
      case CREATE_JOB -> {
        Job job = new Job(org, json(request));
        jobs.put(job.id, job);
        yield Reply.json(200, job.info());
      }
      case UPLOAD -> {
        job(path).upload(body(request, "text/csv"));
        yield new Reply(201, "text/plain", "");
      }
      case SET_JOB_STATE -> {
        job(path).moveTo(json(request).getString("state"));
        yield Reply.json(200, job(path).info());
      }
      case POLL -> {
        job(path).runOn(150);
        advance(job(path));
        yield Reply.json(200, job(path).info());
      }
      case RESULTS -> new Reply(200, "text/csv", job(path).results(path.group(2)));
    };
  }

  private Job job(MatchResult path) {
    Job job = jobs.get(path.group(1));
    if (job == null) {
      throw Fault.notFound();
    }
    return job;
  }

  private Reply limits() {
    var daily = Json.object().add("Max", allowance).add("Remaining", allowance - used);
    return Reply.json(200, Json.object().add("DailyApiRequests", daily).build());
  }

  private Reply objects() {
    var objects = Json.array();
    for (Table table : org.tables) {
      boolean writable = !table.name.equals("Group");
      objects.add(
          Json.object()
              .add("name", table.name)
              .add("label", table.name.replace("__c", ""))
              .add("createable", writable)
              .add("updateable", writable));
    }
    return Reply.json(200, Json.object().add("sobjects", objects).build());
  }

  private static Reply describe(Table table) {
    var fields = Json.array();
    table.fields.values().forEach(it -> fields.add(it.describe()));
    return Reply.json(200, Json.object().add("name", table.name).add("fields", fields).build());
  }

  private static JsonObject json(Request request) {
    return Json.parse(body(request, "application/json")).asJsonObject();
  }

  private static String body(Request request, String type) {
    if (!String.valueOf(request.getHeader("Content-Type")).startsWith(type)) {
      throw new Fault(415, "UNSUPPORTED_MEDIA_TYPE", "Expected " + type);
    }
    return request.getBodyAsString();
  }
}
