package io.backhaul.api;

import io.backhaul.access.Authenticator;
import io.backhaul.definition.Kind;
import io.backhaul.host.Host;
import io.backhaul.run.Dispatcher;
import io.backhaul.schedule.Ticks;
import io.backhaul.spi.SyncException;
import io.backhaul.threads.Ticker;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.util.JavalinException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The HTTP API of a host, and the dispatcher that executes its queued runs. */
public final class Server implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Server.class);
  private static final int SHORT_TOKEN = 16;

  private final String bind;
  private final Authenticator authenticator;
  private final Waiters waiters;
  private final List<Route> routes = new ArrayList<>();
  private final Javalin javalin;
  private final Dispatcher dispatcher;
  private final Ticker housekeeping;
  private final Ticks ticks;
  private final Ticker alerts;

  private Server(Host host, Optional<String> adminToken, String bind, int port) {
    this.bind = bind;
    authenticator = new Authenticator(host.store(), adminToken, host.clock());
    waiters = new Waiters(host.runs());
    Gate gate = new Gate(authenticator);
    routes.addAll(new RunRoutes(host, waiters).routes());
    routes.addAll(new RudderStackRoutes(host).routes());
    routes.addAll(new DbtCloudRoutes(host).routes());
    routes.addAll(new ScheduleRoutes(host).routes());
    routes.addAll(new RowRoutes(host).routes());
    routes.addAll(new OverviewRoutes(host).routes());
    routes.addAll(new ExportRoutes(host).routes());
    for (Kind kind : Kind.values()) {
      routes.addAll(new DefinitionRoutes(host, kind).routes());
    }
    routes.addAll(new FileRoutes(host).routes());
    routes.addAll(new TrialRoutes(host).routes());
    routes.addAll(new SetupRoutes(host).routes());
    routes.addAll(new SessionRoutes(authenticator, gate).routes());
    routes.addAll(new AccessRoutes(host, authenticator).routes());
    routes.addAll(new HostRoutes(host).routes());
    routes.addAll(new DocsRoutes(this::routes).routes());
    javalin =
        Javalin.create(
            config -> {
              config.startup.showJavalinBanner = false;
              config.startup.showOldJavalinVersionWarning = false;
              config.startup.startupWatcherEnabled = false;
              config.http.compressionStrategy = CompressionStrategy.NONE;
              new Router(host, gate).install(routes, config);
              WebUi.install(config);
            });
    var runner = host.runner();
    listen(port);
    dispatcher = Dispatcher.start(runner, host.runs());
    ticks = host.schedules().start();
    housekeeping = host.housekeeping().start();
    alerts = host.alerts().start();
  }

  /**
   * Returns once it is listening.
   *
   * @param port 0 for any free one
   * @param announce gets the lines that the user must see: a new admin token, and then the URL
   */
  public static Server start(
      Host host,
      Map<String, String> environment,
      String bind,
      int port,
      Consumer<String> announce) {
    Optional<String> adminToken =
        Optional.ofNullable(environment.get(Authenticator.ADMIN_VARIABLE))
            .map(String::strip)
            .filter(token -> !token.isEmpty());
    if (adminToken.filter(token -> token.length() < SHORT_TOKEN).isPresent()) {
      LOG.warn(
          "{} is short enough to guess. Use at least {} random characters.",
          Authenticator.ADMIN_VARIABLE,
          SHORT_TOKEN);
    }
    Server server = new Server(host, adminToken, bind, port);
    if (adminToken.isEmpty()) {
      host.accounts()
          .createFirstToken()
          .ifPresent(token -> announce.accept("Admin token, shown only this once: " + token));
    }
    announce.accept("Backhaul is listening on " + server.url());
    return server;
  }

  public int port() {
    return javalin.port();
  }

  public String url() {
    return "http://" + (bind.matches("[^\\[]*:.*") ? "[" + bind + "]" : bind) + ":" + port();
  }

  /** A code that POST /api/v1/session exchanges, once, for an admin's session. */
  public String mintSignInCode() {
    return authenticator.mintCode();
  }

  /** Stops accepting requests and starting runs. Closing the host pauses those in progress. */
  @Override
  public void close() {
    dispatcher.close();
    ticks.close();
    housekeeping.abandon();
    waiters.close();
    javalin.stop();
    alerts.close();
  }

  List<Route> routes() {
    return List.copyOf(routes);
  }

  private void listen(int port) {
    try {
      javalin.start(bind, port);
    } catch (JavalinException e) {
      waiters.close();
      Throwable root = ExceptionUtils.getRootCause(e);
      throw new SyncException(
          "Cannot listen on %s, port %d: %s. Choose another address, or another --port."
              .formatted(bind, port, Objects.toString(root.getMessage(), "the address is unknown")),
          e);
    }
  }
}
