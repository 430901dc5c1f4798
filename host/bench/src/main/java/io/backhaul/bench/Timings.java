package io.backhaul.bench;

import java.util.ArrayList;
import java.util.List;

/** Repeated timings of one thing, in seconds. */
final class Timings {
  private final List<Double> seconds = new ArrayList<>();

  static double since(long nanoTime) {
    return (System.nanoTime() - nanoTime) / 1e9;
  }

  void add(double timing) {
    seconds.add(timing);
    seconds.sort(null);
  }

  boolean isEmpty() {
    return seconds.isEmpty();
  }

  double median() {
    return (seconds.get((seconds.size() - 1) / 2) + seconds.get(seconds.size() / 2)) / 2;
  }

  double p95() {
    return seconds.get((int) Math.ceil(seconds.size() * 0.95) - 1);
  }

  String range() {
    return "%.2f-%.2f".formatted(seconds.get(0), seconds.get(seconds.size() - 1));
  }
}
