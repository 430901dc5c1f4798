package io.backhaul.spi.destination;

import io.backhaul.spi.Json;
import jakarta.json.JsonObject;

/** One row to send. Changes are compared by identity. */
public interface Change {
  /** The primary key as text; a composite key is a compact JSON array of strings. */
  String key();

  Operation operation();

  /** Its place in the run. With the run's id, it names this change across all attempts. */
  int position();

  /** Whether an earlier attempt or run may have left this record in the destination. */
  boolean mayExist();

  /** Has nothing in it unless the target {@link Target#tracksRecords}. */
  default Lineage lineage() {
    return Lineage.NONE;
  }

  /**
   * The mapped row as a compact JSON object in UTF-8; for a delete, the row as last seen. A null
   * clears its field. The array is shared, so do not change it.
   */
  byte[] json();

  /** Parses {@link #json}, anew on each call. Numbers print with their exact digits. */
  default JsonObject row() {
    return Json.parse(json()).asJsonObject();
  }
}
