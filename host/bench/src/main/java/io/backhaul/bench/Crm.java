package io.backhaul.bench;

import io.backhaul.fakes.hubspot.FakeHubSpot;
import io.backhaul.fakes.salesforce.Call;
import io.backhaul.fakes.salesforce.FakeSalesforce;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** A fake CRM, and how to sync contacts to it. Settings are the members of YAML flow mappings. */
interface Crm extends AutoCloseable {
  /** Every call counts: sign-ins, descriptions, polls and refused ones too. */
  record Calls(Map<String, Integer> byKind, int all, int writes) {
    static <K> Calls of(Map<K, Integer> counts, Predicate<K> writing) {
      Map<String, Integer> byKind = new TreeMap<>();
      int all = 0;
      int writes = 0;
      for (Map.Entry<K, Integer> count : counts.entrySet()) {
        if (count.getValue() > 0) {
          byKind.put(count.getKey().toString(), count.getValue());
          all += count.getValue();
          writes += writing.test(count.getKey()) ? count.getValue() : 0;
        }
      }
      return new Calls(byKind, all, writes);
    }
  }

  String destination();

  String target();

  String mapping();

  /** The most records in one call, Bulk aside. */
  int batchRows();

  OptionalDouble callsASecond();

  /** Those since it was last asked. */
  Calls takeCalls();

  List<String> lastNames();

  @Override
  void close();

  /** With the rate limit of a Professional account, and a delay that takes concurrency to hide. */
  final class HubSpot implements Crm {
    private static final int CALLS = 190;
    private static final Duration WINDOW = Duration.ofSeconds(10);

    private final FakeHubSpot fake = new FakeHubSpot();

    HubSpot() {
      fake.limitRate(CALLS, WINDOW);
      fake.answerAfter(Duration.ofMillis(300));
    }

    @Override
    public String destination() {
      return "type: hubspot, base_url: '%s', auth: {key: %s}"
          .formatted(fake.url(), FakeHubSpot.KEY);
    }

    @Override
    public String target() {
      return "object: contacts, match_on: external_id";
    }

    @Override
    public String mapping() {
      return "external_id: id, email: email, firstname: first_name, lastname: last_name, phone: phone, score: score, last_seen: seen_at";
    }

    @Override
    public int batchRows() {
      return 100;
    }

    @Override
    public OptionalDouble callsASecond() {
      return OptionalDouble.of((double) CALLS / WINDOW.toSeconds());
    }

    @Override
    public Calls takeCalls() {
      Calls calls = Calls.of(fake.calls(), kind -> kind.writes());
      fake.forgetCalls();
      return calls;
    }

    @Override
    public List<String> lastNames() {
      return fake.records("contacts").stream().map(it -> it.getOrDefault("lastname", "")).toList();
    }

    @Override
    public void close() {
      fake.close();
    }
  }

  final class Salesforce implements Crm {
    private static final Set<Call> WRITES =
        Set.of(
            Call.UPSERT,
            Call.UPDATE,
            Call.DELETE,
            Call.CREATE_JOB,
            Call.UPLOAD,
            Call.SET_JOB_STATE);

    private final FakeSalesforce fake = new FakeSalesforce();

    @Override
    public String destination() {
      return "type: salesforce, url: '%s', auth: {client_id: %s, client_secret: '%s'}"
          .formatted(fake.url(), FakeSalesforce.CLIENT_ID, FakeSalesforce.CLIENT_SECRET);
    }

    @Override
    public String target() {
      return "object: Contact, match_on: External_Id__c";
    }

    @Override
    public String mapping() {
      return "External_Id__c: id, Email: email, FirstName: first_name, LastName: last_name, Phone: phone, Score__c: score, Seen_At__c: seen_at";
    }

    @Override
    public int batchRows() {
      return 200;
    }

    @Override
    public OptionalDouble callsASecond() {
      return OptionalDouble.empty();
    }

    @Override
    public Calls takeCalls() {
      Map<Call, Integer> counts = new EnumMap<>(Call.class);
      for (Call kind : Call.values()) {
        counts.put(kind, fake.calls(kind));
      }
      fake.forgetCalls();
      return Calls.of(counts, WRITES::contains);
    }

    @Override
    public List<String> lastNames() {
      return fake.records("Contact").stream().map(it -> it.getOrDefault("LastName", "")).toList();
    }

    @Override
    public void close() {
      fake.close();
    }
  }
}
