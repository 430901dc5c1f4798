package io.backhaul.plugins.snowflake;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class FailuresTest {
  @Test
  void aSchemaThatTheRoleMayOnlyUseIsTransferredWithItsGrants() {
    assertThat(explain(3001, "Insufficient privileges to operate on schema '_BACKHAUL'"))
        .endsWith(
            "CREATE TRANSIENT SCHEMA IF NOT EXISTS DB._BACKHAUL;"
                + " GRANT OWNERSHIP ON SCHEMA DB._BACKHAUL TO ROLE SYNC COPY CURRENT GRANTS;");
  }

  @Test
  void stateThatAnotherRoleMadeIsTransferredWhole() {
    assertThat(explain(2003, "Object 'DB._BACKHAUL.SYNC_RUN' does not exist or not authorized."))
        .contains(
            "OWNERSHIP ON ALL TABLES IN SCHEMA DB._BACKHAUL TO ROLE SYNC COPY CURRENT GRANTS;",
            "ALL VIEWS",
            "ALL SEQUENCES");
  }

  @Test
  void aModelThatTheRoleSeesButMayNotReadNeedsSelect() {
    assertThat(explain(3001, "Insufficient privileges to operate on view 'LEADS'"))
        .endsWith("GRANT SELECT ON VIEW LEADS TO ROLE SYNC;");
  }

  @Test
  void aFullQueueForALockSaysHowToShortenIt() {
    assertThat(explain(625, "The number of waiters for this lock exceeds the limit."))
        .contains("Stagger", "state_schema");
  }

  private static String explain(int code, String message) {
    Login login = new Login("host", Map.of("DATABASE", "DB", "ROLE", "SYNC"), Optional.empty());
    return new Failures(login, "_BACKHAUL").explain(new SQLException(message, "42000", code));
  }
}
