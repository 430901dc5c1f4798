package io.backhaul.threads;

import java.util.Map;
import org.slf4j.MDC;

/** Background threads. */
public final class Threads {
  private Threads() {}

  /** Not yet started. Its lines in the log name the run that the calling thread works for. */
  public static Thread daemon(String name, Runnable work) {
    Map<String, String> context = MDC.getCopyOfContextMap();
    Thread thread =
        new Thread(
            () -> {
              MDC.setContextMap(context);
              work.run();
            },
            name);
    thread.setDaemon(true);
    return thread;
  }
}
