package io.backhaul.acceptance;

import static io.backhaul.acceptance.Rig.ID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.backhaul.acceptance.Rig.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A role with only the privileges that the manual lists. */
class PrivilegesTest extends Scenario {
  private final String database = rig.db.name();
  private final String role = "role_" + database;

  @BeforeEach
  void followTheManual() throws IOException {

    rig.withCustomers(3);
    sql("revoke all on database " + database + " from public");
    sql("revoke all on schema public from public");
    sql(
        String.join("", ManualTest.sql("postgres.md"))
            .replace("analytics", database)
            .replace(" backhaul", " " + role));
    define("choose-one", MIRROR);
  }

  @Test
  void theRoleCanDoEverything() {
    assertThat(rig.cli("check").code()).isZero();
    run("added=3 succeeded=3");
    sql("delete from customers where id = 1; update customers set plan = 'pro'");
    assertThat(rig.exported(run("changed=2 removed=1 succeeded=3"))).hasSize(3);
    rig.clock.advance(Duration.ofDays(40));
    runSendsNothing();
    assertThat(rows("table _backhaul.sync_log")).isEmpty();
    assertThat(rig.host().states().delete(ID)).isEmpty();
  }

  @Test
  void eachMissingPrivilegeIsNamedWithTheGrantThatCuresIt() throws IOException {
    define("choose-one", MIRROR.replace("table: customers", "table: public.customers"));
    sql("drop schema _backhaul");
    assertThat(failure()).endsWith(grant("CREATE ON DATABASE " + database));
    sql("create schema _backhaul");
    assertThat(failure()).endsWith(grant("USAGE, CREATE ON SCHEMA _backhaul"));
    sql(grant("USAGE, CREATE ON SCHEMA _backhaul"));
    run("added=3 succeeded=3");
    sql("update customers set plan = 'pro' where id = 1");
    List<String> before = state();

    for (String privilege :
        List.of(
            "CONNECT ON DATABASE " + database,
            "TEMPORARY ON DATABASE " + database,
            "USAGE ON SCHEMA public",
            "SELECT ON public.customers",
            "USAGE, CREATE ON SCHEMA _backhaul")) {
      sql("revoke " + privilege + " from " + role);
      assertThat(failure()).endsWith(grant(privilege));
      assertThat(findings()).as(privilege).anyMatch(it -> it.endsWith(grant(privilege)));
      sql(grant(privilege));
    }

    assertThat(state()).isEqualTo(before);
    run("changed=1 succeeded=1");
  }

  @Test
  void aMistakeInTheModelGivesOneMessageAndLeavesTheState() throws IOException {
    run("added=3 succeeded=3");
    List<String> before = state();

    for (var mistake :
        Map.of(
                "table: custmers", "no table or view custmers",
                "query: select id, emial from customers", "line 1, column 12",
                "query: select * form customers", "syntax error",
                "query: select email from customers", "key column 'id'",
                "query: select id, email::int from customers", "invalid input syntax")
            .entrySet()) {
      define("choose-one", MIRROR.replace("table: customers", mistake.getKey()));
      assertThat(failure())
          .contains(mistake.getValue())
          .hasLineCount(1)
          .doesNotContain("Exception");
    }

    assertThat(state()).isEqualTo(before);
  }

  @Test
  void aWrongPasswordGivesOneMessageAndLeavesTheState() throws IOException {
    // The test server trusts everyone, so this role needs a rule of its own.
    Path rules = Path.of(rows("show hba_file").get(0));
    Files.writeString(
        rules, "host all " + role + " 127.0.0.1/32 scram-sha-256\n" + Files.readString(rules));
    sql("select pg_reload_conf()");
    run("added=3 succeeded=3");
    List<String> before = state();
    define("hunter22", MIRROR);
    await().until(() -> findings().get(0).contains("password"));

    Output output = rig.cli("run", ID);

    assertThat(output.code()).isOne();
    assertThat(output.err())
        .containsOnlyOnce("refused the password of user " + role)
        .doesNotContain("hunter22", "Exception");
    assertThat(state()).isEqualTo(before);
  }

  private List<String> findings() {
    List<String> messages = new ArrayList<>();
    rig.host().trials().check(Optional.of(ID), finding -> messages.add(finding.message()));
    return messages;
  }

  private String grant(String privilege) {
    return "GRANT " + privilege + " TO " + role + ";";
  }

  private void define(String password, String connection) throws IOException {
    Path file = rig.file("", connection);
    String login = "user: " + role + ", password: " + password;
    Files.writeString(file, Files.readString(file).replace("user: postgres", login));
    rig.host().definitions().apply(file, Map.of());
  }
}
