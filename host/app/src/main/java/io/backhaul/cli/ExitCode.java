package io.backhaul.cli;

/** What the process tells a script. */
final class ExitCode {
  static final int COMPLETED = 0;
  static final int FAILED = 1;
  static final int BAD_USAGE = 2;
  static final int COMPLETED_WITH_ERRORS = 3;
  static final int HELD = 4;

  private ExitCode() {}
}
