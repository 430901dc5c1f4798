package io.backhaul.histories;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** An unreliable destination, for the length of one history. */
interface Service {
  /** Whether it knows records by their email rather than their key. */
  boolean matched();

  /** The JSON members of its destination. */
  String destination(int epoch);

  /** The JSON members {@code target} and {@code mapping}, which may now and then change. */
  String connection();

  /**
   * Takes requests, and fails this share of them.
   *
   * @param rejects whether it may refuse a good row
   * @param live records that must not be deleted
   * @param step is run at each request
   */
  void open(int epoch, int percent, boolean rejects, Set<String> live, Runnable step);

  /** Takes no more requests, so that none from a dead process lands late. */
  void shut();

  /** The requests since the last call. */
  List<String> takeRequests();

  /** What should never have happened. */
  List<String> violations();

  /** The records that Backhaul answers for, each as its id, email and plan. */
  Map<String, String> records(Set<String> live);

  /** How many healthy runs it may take to remove everything that has left. */
  default int runsToSettle() {
    return 1;
  }
}
