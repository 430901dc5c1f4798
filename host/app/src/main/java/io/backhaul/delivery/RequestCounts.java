package io.backhaul.delivery;

import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;

/** How many requests this process has sent to one destination, by the class of their answer. */
public final class RequestCounts {
  private static final List<String> CLASSES = List.of("none", "429", "2xx", "3xx", "4xx", "5xx");

  private final List<LongAdder> counts =
      Stream.generate(LongAdder::new).limit(CLASSES.size()).toList();

  public void forEach(ObjLongConsumer<String> action) {
    for (int i = 0; i < CLASSES.size(); i++) {
      action.accept(CLASSES.get(i), counts.get(i).sum());
    }
  }

  void answered(int status) {
    counts.get(status == 429 ? 1 : Math.max(2, Math.min(5, status / 100))).increment();
  }

  void unanswered() {
    counts.get(0).increment();
  }
}
