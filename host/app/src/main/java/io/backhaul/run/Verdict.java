package io.backhaul.run;

/** How a run stands for an orchestrator's task. */
public enum Verdict {
  RUNNING,
  SUCCEEDED,
  FAILED;

  public static Verdict of(Run run) {
    return !run.status().ended() ? RUNNING : run.passed() ? SUCCEEDED : FAILED;
  }
}
