package io.backhaul.bench;

/** Work that adds lines to the report. List each one in {@link Bench}. */
interface Scenario {
  void run(Lab lab) throws Exception;
}
