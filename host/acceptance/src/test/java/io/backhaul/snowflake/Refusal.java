package io.backhaul.snowflake;

/** An error as Snowflake reports it. */
final class Refusal extends RuntimeException {
  final int code;
  final String state;

  Refusal(int code, String state, String message) {
    super(message);
    this.code = code;
    this.state = state;
  }

  static Refusal sessionGone() {
    return new Refusal(390111, "08001", "Session no longer exists. New login required.");
  }

  static Refusal missing(String kind, String name) {
    return new Refusal(
        2003,
        "02000",
        "SQL compilation error:\n%s '%s' does not exist or not authorized.".formatted(kind, name));
  }
}
