package io.backhaul.run;

import static io.backhaul.sql.store.Tables.EXCHANGE_BLOCK;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.store.Home;
import io.backhaul.store.Store;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HousekeepingTest {
  @Test
  void overItsBudgetTheStoreDropsOldSuccessesBeforeAnyFailure(@TempDir Path home) {
    var b = EXCHANGE_BLOCK;
    try (Store store = Store.open(Home.open(home))) {
      for (int id = 1; id <= 4; id++) {
        store.sql().insertInto(b).values(id, "run", id == 1, 0, 0, 0L, 100, new byte[0]).execute();
      }

      store.write(sql -> Housekeeping.boundExchanges(sql, 250));

      assertThat(store.sql().select(b.ID).from(b).fetch(b.ID)).containsExactlyInAnyOrder(1, 4);
    }
  }
}
