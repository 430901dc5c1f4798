package io.backhaul.bench;

import java.util.List;

/** Work of an unusual shape, against the plain case. */
record Comparison(Line shaped, Line plain) {
  private static final double MOST = 2;

  static final List<String> HEADINGS =
      List.of("Shape", "s", "MB", "requests", "per byte", "per request", "against", "");

  static String flag(double ratio, String measure) {
    return ratio > MOST ? "OVER 2" + measure + " " : "";
  }

  List<String> cells() {
    double slower = shaped.served.median() / plain.served.median();
    double perByte = slower * plain.traffic.bytes() / shaped.traffic.bytes();
    double perRequest = slower * plain.traffic.requests() / shaped.traffic.requests();
    return List.of(
        shaped.work,
        "%.2f".formatted(shaped.served.median()),
        "%.1f".formatted(shaped.traffic.bytes() / 1e6),
        "%,d".formatted(shaped.traffic.requests()),
        "%.2f x".formatted(perByte),
        "%.2f x".formatted(perRequest),
        plain.work,
        flag(perByte, " per byte") + flag(perRequest, " per request") + shaped.note());
  }
}
