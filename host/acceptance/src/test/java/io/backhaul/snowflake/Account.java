package io.backhaul.snowflake;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.acceptance.Rig;
import io.backhaul.definition.Kind;
import io.backhaul.spi.Json;
import io.backhaul.spi.source.Session;
import io.backhaul.spi.source.Source;
import jakarta.json.JsonObject;
import java.net.URLEncoder;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.UUID;

/**
 * Two fresh schemas, for models and for state, in the stand-in or in the account that
 * BACKHAUL_TEST_SNOWFLAKE_URL names. They are defined as the rig's source "warehouse".
 */
final class Account implements AutoCloseable {
  static final Optional<String> REAL =
      Optional.ofNullable(System.getenv("BACKHAUL_TEST_SNOWFLAKE_URL")).filter(it -> !it.isBlank());

  final String models = "T" + UUID.randomUUID().toString().substring(0, 8).toUpperCase(Locale.ROOT);
  final String state = "_BACKHAUL_" + models;
  final Source source;

  Account(Rig rig, String url, String leaseTimeout) {
    JsonObject definition =
        Json.object()
            .add("type", "snowflake")
            .add("url", url)
            .add("state_schema", state.toLowerCase(Locale.ROOT))
            .add("lease_timeout", leaseTimeout)
            .build();
    rig.host().definitions().put(Kind.SOURCE, "warehouse", definition);
    source = rig.host().definitions().source("warehouse").warehouse();
    rows("create schema " + models);
  }

  static String url(StandIn standIn) {
    return standIn.url() + "&password=" + URLEncoder.encode(StandIn.PASSWORD, UTF_8);
  }

  /** Replaces $M and $S with the two schemas. */
  String expand(String text) {
    return text.replace("$M", models).replace("$S", state);
  }

  /** Runs each statement, and gives the last one's rows as their columns' text joined by |. */
  List<String> rows(String... statements) {
    List<String> rows = new ArrayList<>();
    try (Session session = source.open();
        Statement statement = session.jdbc().createStatement()) {
      for (String sql : statements) {
        rows.clear();
        ResultSet result = statement.execute(expand(sql)) ? statement.getResultSet() : null;
        while (result != null && result.next()) {
          StringJoiner row = new StringJoiner("|");
          for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
            row.add(result.getString(column));
          }
          rows.add(row.toString());
        }
      }
      return rows;
    } catch (SQLException e) {
      throw source.explain(e);
    }
  }

  @Override
  public void close() {
    if (REAL.isPresent()) {
      rows("drop schema if exists $M cascade", "drop schema if exists $S cascade");
    }
  }
}
