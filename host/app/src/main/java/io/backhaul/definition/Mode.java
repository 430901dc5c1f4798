package io.backhaul.definition;

import io.backhaul.json.Records;
import io.backhaul.spi.destination.Operation;
import java.util.List;
import java.util.Set;

/** Which changes a connection sends. */
public enum Mode {
  UPSERT,
  MIRROR,
  /** New keys only. */
  INSERT,
  /** Every row, every run. */
  ALL;

  /** As definitions spell it. */
  public String word() {
    return Records.word(this);
  }

  boolean worksWith(Set<Operation> operations) {
    return needsOneOf().stream().anyMatch(operations::contains);
  }

  String need() {
    return String.join(" or ", needsOneOf().stream().map(Operation::word).toList());
  }

  private List<Operation> needsOneOf() {
    return switch (this) {
      case UPSERT, ALL -> List.of(Operation.INSERT, Operation.UPDATE);
      case MIRROR -> List.of(Operation.DELETE);
      case INSERT -> List.of(Operation.INSERT);
    };
  }
}
