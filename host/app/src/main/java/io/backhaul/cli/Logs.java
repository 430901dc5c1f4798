package io.backhaul.cli;

import io.backhaul.run.RunLines;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;

/** The log, on standard error. Its configuration reads the format from a system property. */
final class Logs {
  private static final String VARIABLE = "BACKHAUL_LOG_FORMAT";

  private Logs() {}

  /** Must come before the first logger. Returns false, having said why, for an unknown format. */
  static boolean configure(Map<String, String> environment) {
    String format = format(environment);
    if (!List.of("text", "json").contains(format)) {
      System.err.println("Expected text or json for " + VARIABLE + ".");
      return false;
    }
    System.setProperty("backhaul.log", format);
    SLF4JBridgeHandler.removeHandlersForRootLogger();
    SLF4JBridgeHandler.install();
    return true;
  }

  static boolean json(Map<String, String> environment) {
    return format(environment).equals("json");
  }

  /** As text they are only for a server, since other commands print a summary. */
  static void showRuns() {
    ((ch.qos.logback.classic.Logger) LoggerFactory.getLogger(RunLines.class))
        .setLevel(ch.qos.logback.classic.Level.INFO);
  }

  private static String format(Map<String, String> environment) {
    String format = environment.getOrDefault(VARIABLE, "").strip().toLowerCase(Locale.ROOT);
    return format.isEmpty() ? "text" : format;
  }
}
