package io.backhaul.access;

import io.backhaul.json.Records;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A user or a token, without its secret. */
public record Account(
    String name,
    Instant createdAt,
    Role role,
    List<String> sources,
    Optional<List<String>> connections) {

  /** Each sort has names of its own. */
  public enum Sort {
    USER,
    TOKEN;

    String label(String name) {
      return Records.word(this) + ":" + name;
    }
  }
}
