package io.backhaul.explain;

/** Why a run shows counts, but not the text of its errors. */
public record Withheld(Reason reason, String message) {
  public enum Reason {
    SETTING_OFF,
    RETENTION_PASSED,
    NO_DATA_ACCESS
  }

  static Withheld settingOff() {
    return new Withheld(
        Reason.SETTING_OFF,
        "This run kept no error text or exchange, because failures.retain was off. Turning it on applies from the next run.");
  }

  static Withheld retentionPassed() {
    return new Withheld(
        Reason.RETENTION_PASSED,
        "This run's failed rows are past the connection's failures.days, so only their counts remain.");
  }

  static Withheld noDataAccess(String source) {
    return new Withheld(
        Reason.NO_DATA_ACCESS,
        "Keys and errors can hold personal data. Ask an admin for data access to the source '%s'."
            .formatted(source));
  }
}
