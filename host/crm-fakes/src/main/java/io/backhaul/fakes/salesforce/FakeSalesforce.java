package io.backhaul.fakes.salesforce;

import static com.github.tomakehurst.wiremock.http.Fault.EMPTY_RESPONSE;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.client.WireMock;
import com.github.tomakehurst.wiremock.core.WireMockConfiguration;
import com.github.tomakehurst.wiremock.extension.ResponseDefinitionTransformerV2;
import com.github.tomakehurst.wiremock.http.Request;
import com.github.tomakehurst.wiremock.http.ResponseDefinition;
import com.github.tomakehurst.wiremock.stubbing.ServeEvent;
import java.time.Clock;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.MatchResult;

/**
 * A Salesforce org on loopback, written from the documentation of version 66.0. Its objects are
 * Account, Contact, Lead, User and Wide__c, each with a unique External_Id__c. Thread-safe.
 */
public final class FakeSalesforce implements AutoCloseable {
  public static final String CLIENT_ID = "3MVG9-consumer-key";
  public static final String CLIENT_SECRET = "consumer+secret/7F3A";
  public static final String USERNAME = "backhaul@example.com";

  /** Whom the assignment rules give each account and lead that they see. */
  public static final String ASSIGNED_OWNER = "005000000000003AAA";

  /** Stands between a request and the org. It may wait, and holds up no other request. */
  public interface Hook {
    /** Calling {@code org} applies the request; its reply need not be the one returned. */
    Reply answer(Call call, Supplier<Reply> org);
  }

  /** Why a record is not saved or deleted. */
  public record Refusal(String code, String message) {}

  /**
   * How a Bulk job goes.
   *
   * @param processed the most rows that it gets to
   * @param unlisted how many of those are in no file of results
   * @param error if there is one, the job fails
   */
  public record Fate(int processed, int unlisted, String error) {
    static final Fate COMPLETES = new Fate(Integer.MAX_VALUE, 0, "");
  }

  private final Org org;
  private final Api api;
  private final Map<Call, Integer> calls = new EnumMap<>(Call.class);
  private final WireMockServer server;
  private volatile Hook hook = (call, apply) -> apply.get();

  public FakeSalesforce() {
    this(Clock.systemUTC());
  }

  /** The clock dates records and answers. */
  public FakeSalesforce(Clock clock) {
    org = new Org(clock);
    api = new Api(org);
    server =
        new WireMockServer(
            WireMockConfiguration.options()
                .bindAddress("127.0.0.1")
                .dynamicPort()
                .disableRequestJournal()
                .stubRequestLoggingDisabled(true)
                .gzipDisabled(true)
                .http2PlainDisabled(true)
                .templatingEnabled(false)
                .jettyHeaderRequestSize(64 << 10)
                .extensions(new Transformer()));
    server.start();
    server.stubFor(WireMock.any(WireMock.anyUrl()).willReturn(WireMock.ok()));
  }

  public String url() {
    return "http://127.0.0.1:" + server.port();
  }

  /** The key of the app's certificate, as PEM. */
  public static String privateKey() {
    return Tokens.privateKey();
  }

  /** Adds a record that another user made long ago, and returns its id. */
  public synchronized String seed(String object, Map<String, String> values) {
    return org.seed(org.table(object), values);
  }

  /** Oldest first, with values as text and no entry for a null. */
  public synchronized List<Map<String, String>> records(String object) {
    return org.table(object).records.values().stream().map(Map::copyOf).toList();
  }

  /** Deletes a record, as a user of the org might. */
  public synchronized void delete(String object, String id) {
    org.remove(org.table(object), id);
  }

  public synchronized void dropField(String object, String field) {
    org.table(object).fields.remove(field);
  }

  /** Puts another org at this address, as refreshing a sandbox does. */
  public synchronized void changeOrgId() {
    api.orgId = org.newId("00D");
  }

  /** Counts requests that a hook answered too. */
  public synchronized int calls(Call kind) {
    return calls.getOrDefault(kind, 0);
  }

  public synchronized void forgetCalls() {
    calls.clear();
  }

  public synchronized void set(Quirk quirk, boolean on) {
    if (on) {
      org.quirks.add(quirk);
    } else {
      org.quirks.remove(quirk);
    }
  }

  public void hook(Hook next) {
    hook = next;
  }

  /** Judges each record that is about to be saved or deleted, as a trigger or a lock would. */
  public synchronized void rule(Function<Map<String, String>, Optional<Refusal>> rule) {
    org.rule = rule;
  }

  public synchronized void dailyRequests(long used, long allowance) {
    api.used = used;
    api.allowance = allowance;
  }

  public synchronized void expireTokens() {
    api.tokens.valid.clear();
  }

  public synchronized void refuseSignIn(boolean refusing) {
    api.tokens.refusing = refusing;
  }

  /** Held jobs stay in progress. Others run when they are first polled. */
  public synchronized void holdJobs(boolean holding) {
    api.holdingJobs = holding;
  }

  /** Runs each job that has been started, and lets aborted ones get as far as they would. */
  public synchronized void finishJobs() {
    api.holdingJobs = false;
    api.jobs.values().forEach(api::advance);
    api.jobs.values().forEach(job -> job.runOn(Integer.MAX_VALUE));
  }

  /** Each call settles how one more job goes. */
  public synchronized void nextJob(Fate fate) {
    api.fates.add(fate);
  }

  /** Oldest first. */
  public synchronized List<String> jobStates() {
    return api.jobs.values().stream().map(it -> it.state).toList();
  }

  @Override
  public void close() {
    server.stop();
  }

  private Reply answer(Request request) {
    String line = request.getMethod() + " " + request.getUrl().split("\\?", 2)[0];
    Optional<Call> known = Call.of(line);
    if (known.isEmpty()) {
      return Reply.error(404, "NOT_FOUND", "The requested resource does not exist");
    }
    Call call = known.get();
    MatchResult path = call.line.matcher(line).results().findFirst().orElseThrow();
    synchronized (this) {
      calls.merge(call, 1, Integer::sum);
    }
    return hook.answer(call, () -> apply(call, path, request));
  }

  private synchronized Reply apply(Call call, MatchResult path, Request request) {
    return api.answer(call, path, request, url());
  }

  private synchronized String usage() {
    return "api-usage=" + api.used + "/" + api.allowance;
  }

  private final class Transformer implements ResponseDefinitionTransformerV2 {
    @Override
    public String getName() {
      return "salesforce";
    }

    @Override
    public ResponseDefinition transform(ServeEvent event) {
      Reply reply = answer(event.getRequest());
      var response = new ResponseDefinitionBuilder();
      if (reply.equals(Reply.LOST)) {
        return response.withFault(EMPTY_RESPONSE).build();
      }
      var now = org.clock.instant().atOffset(ZoneOffset.UTC);
      return response
          .withStatus(reply.status())
          .withHeader("Content-Type", reply.type())
          .withHeader("Date", DateTimeFormatter.RFC_1123_DATE_TIME.format(now))
          .withHeader("Sforce-Limit-Info", usage())
          .withBody(reply.body())
          .build();
    }
  }
}
