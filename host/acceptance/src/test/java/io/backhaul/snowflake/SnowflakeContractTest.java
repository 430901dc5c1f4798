package io.backhaul.snowflake;

import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.Rig;
import io.backhaul.spi.source.Source;
import io.backhaul.testkit.SourceContract;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

class SnowflakeContractTest extends SourceContract {
  private static Rig rig;
  private static StandIn standIn;
  private static Account account;

  @BeforeAll
  static void start() throws IOException, SQLException {
    rig = new Rig();
    standIn = new StandIn();
    account = new Account(rig, Account.REAL.orElse(Account.url(standIn)), "60s");
  }

  @AfterAll
  static void stop() throws IOException, SQLException {
    account.close();
    rig.close();
    standIn.close();
    assertThat(standIn.faults).isEmpty();
  }

  @Override
  protected Source source() {
    return account.source;
  }

  @Override
  protected String schema() {
    return account.models;
  }

  @Override
  protected String slowQuery() {
    return "select system$wait(60)";
  }

  @Override
  protected Map<String, String> values() {
    return Map.ofEntries(
        Map.entry("cast('99999999999999999999999999999999999999' as number)", "9".repeat(38)),
        Map.entry("cast('-0.00000001' as number(38,8))", "-0.00000001"),
        Map.entry("cast('1.5' as number(10,2))", "1.50"),
        Map.entry("cast('0.1' as float)", "0.1"),
        Map.entry("cast('123456789012345' as float)", "123456789012345"),
        Map.entry("cast('01:02:03.000000004' as time)", "\"01:02:03.000000004\""),
        Map.entry(
            "cast('2026-03-08 02:30:00.123456789' as timestamp_ntz)",
            "\"2026-03-08T02:30:00.123456789\""),
        Map.entry(
            "cast('2026-01-01 05:30:00.000000001+05:30' as timestamp_tz)",
            "\"2026-01-01T00:00:00.000000001Z\""),
        Map.entry("cast('2026-01-01 00:00:10-08:00' as timestamp_ltz)", "\"2026-01-01T08:00:10Z\""),
        Map.entry("to_binary('00ff')", "\"AP8=\""),
        Map.entry(
            "cast(parse_json('{\"n\": 9007199254740993}') as object)", "{\"n\":9007199254740993}"),
        Map.entry("cast(parse_json('[1, [null, \"a b\"]]') as array)", "[1,[null,\"a b\"]]"),
        Map.entry("cast(parse_json('null') as variant)", "null"));
  }
}
