package io.backhaul.salesforce;

import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.Rig;
import io.backhaul.fakes.salesforce.Call;
import io.backhaul.fakes.salesforce.FakeSalesforce;
import io.backhaul.fakes.salesforce.Reply;
import io.backhaul.run.Run;
import io.backhaul.run.Status;
import io.backhaul.spi.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** A fresh org and rig for each test, with a table of people who become contacts. */
@Timeout(120)
abstract class OrgScenario {
  /** The fewest rows that can go as a Bulk job. */
  static final int MANY = 201;

  static final String KEY = "External_Id__c";
  static final String SECRET =
      "auth: {client_id: %s, client_secret: '%s'}"
          .formatted(FakeSalesforce.CLIENT_ID, FakeSalesforce.CLIENT_SECRET);
  static final String FIELDS = "External_Id__c: code, LastName: name, Phone: phone";

  final Rig rig = new Rig();
  final FakeSalesforce org = new FakeSalesforce();

  @AfterEach
  void close() throws IOException {
    try (org) {
      rig.close();
    }
  }

  void people(int rows) {
    sql(
        """
        create table people as
        select g as id, 'P' || g as code, 'Name ' || g as name, '555'::text as phone
        from generate_series(1, %d) g"""
            .formatted(rows));
  }

  void sql(String statements) {
    rig.db.execute(statements);
  }

  void define() {
    define(SECRET, "", FIELDS);
  }

  /** The target's keys come on top of, or in place of, the usual ones. */
  void define(String destination, String target, String fields) {
    StringBuilder keys = new StringBuilder(target);
    Map.of("object", "Contact", "match_on", KEY, "bulk_above", "200")
        .forEach(
            (key, value) -> keys.append(target.contains(key) ? "" : ", " + key + ": " + value));
    String yaml =
        """
        sources:
          warehouse: {type: postgres, host: 127.0.0.1, port: %d, database: %s, user: postgres}
        destinations:
          org: {type: salesforce, url: '%s', backoff: 1ms, %s}
        connections:
          customers:
            source: warehouse
            table: people
            primary_key: id
            destination: org
            mode: mirror
            delete_guard: {enabled: false}
            target: {%s}
            %s
        """
            .formatted(
                rig.db.port(),
                rig.db.name(),
                org.url(),
                destination,
                keys.toString().replaceFirst("^, ", ""),
                fields.isEmpty() ? "" : "mapping: {" + fields + "}");
    try {
      Path file = Files.writeString(rig.folder.resolve("org.yaml"), yaml);
      rig.host().definitions().apply(file, Map.of());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs, with the count of calls starting anew. */
  Run run(long succeeded, long rejected) {
    org.forgetCalls();
    Run run = rig.run();
    assertThat(run.error()).isEmpty();
    assertThat(List.of(run.counts().succeeded(), run.counts().rejected()))
        .as(() -> "succeeded and rejected, with " + rejections(run).stream().limit(3).toList())
        .containsExactly(succeeded, rejected);
    return run;
  }

  /** Runs, expects a failure that blames no row, and returns its message. */
  String failure() {
    org.forgetCalls();
    Run run = rig.run();
    assertThat(run.status()).isEqualTo(Status.FAILED);
    assertThat(run.counts().rejected()).isZero();
    return run.error().orElseThrow();
  }

  /** Each as key|code|reason. */
  List<String> rejections(Run run) {
    return rig.exported(run).stream()
        .filter(row -> !Json.text(row, "error_reason").isEmpty())
        .map(
            row ->
                Stream.of("primary_key", "error_code", "error_reason")
                    .map(it -> Json.text(row, it))
                    .collect(Collectors.joining("|")))
        .toList();
  }

  List<Map<String, String>> contacts() {
    return org.records("Contact");
  }

  Map<String, String> contact(String code) {
    return contacts().stream().filter(it -> code.equals(it.get(KEY))).findFirst().orElseThrow();
  }

  String seed(String code) {
    return org.seed("Contact", Map.of(KEY, code, "LastName", "Before", "Phone", "111"));
  }

  /** Answers so many calls of a kind in this way, and applies them first if asked to. */
  void disturb(Call kind, int times, boolean applied, Reply reply) {
    AtomicInteger left = new AtomicInteger(times);
    org.hook(
        (call, apply) -> {
          if (call != kind || left.getAndDecrement() <= 0) {
            return apply.get();
          }
          if (applied) {
            assertThat(apply.get().status()).isLessThan(300);
          }
          return reply;
        });
  }

  /** Shows that the connection knows each contact for its own. */
  void mirrorDeletesAll(int rows) {
    sql("delete from people");
    run(rows, 0);
    assertThat(contacts()).isEmpty();
  }
}
