package io.backhaul.plugins.postgres;

import io.backhaul.spi.source.Source;
import io.backhaul.testkit.SourceContract;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;

class ContractTest extends SourceContract {
  private static final Warehouse WAREHOUSE = new Warehouse();

  @AfterAll
  static void close() {
    WAREHOUSE.close();
  }

  @Override
  protected Source source() {
    return WAREHOUSE.source;
  }

  @Override
  protected String schema() {
    return "public";
  }

  @Override
  protected String slowQuery() {
    return "select pg_sleep(60)";
  }

  /** {@link ValuesTest} has every type. */
  @Override
  protected Map<String, String> values() {
    return Map.of(
        "timestamptz '2026-01-01 05:30:00.000001+05:30'", "\"2026-01-01T00:00:00.000001Z\"",
        "bytea '\\x00ff'", "\"AP8=\"",
        "jsonb '{\"n\": 9007199254740993}'", "{\"n\":9007199254740993}");
  }
}
