package io.backhaul.demo;

import io.javalin.Javalin;
import io.javalin.config.RoutesConfig;
import java.util.function.Consumer;

/** Quiet servers on free ports of this machine. */
final class Loopback {
  private Loopback() {}

  static Javalin serve(Consumer<RoutesConfig> routes) {
    return Javalin.create(
            config -> {
              config.startup.showJavalinBanner = false;
              config.startup.showOldJavalinVersionWarning = false;
              config.startup.startupWatcherEnabled = false;
              routes.accept(config.routes);
            })
        .start("127.0.0.1", 0);
  }

  static String url(Javalin server) {
    return "http://127.0.0.1:" + server.port();
  }
}
