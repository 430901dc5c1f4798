package io.backhaul.bench.camel;

import java.sql.Connection;
import java.sql.DriverManager;
import java.util.concurrent.ExecutorService;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.builder.ThreadPoolBuilder;
import org.apache.camel.component.http.HttpComponent;
import org.apache.camel.component.sql.DefaultRowMapperFactory;
import org.apache.camel.component.sql.SqlComponent;
import org.apache.camel.impl.DefaultCamelContext;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/**
 * The stateless baseline: an Apache Camel route from SQL to JSON to HTTP. It sends a table of
 * customers once for each byte of standard input, and prints a line each time that it has finished.
 */
public final class CamelSync extends RouteBuilder {
  private static final int FETCH_SIZE = 10_000;

  private final String sinkPort;
  private final String table;
  private final int batch;
  private final int threads;

  private CamelSync(String sinkPort, String table, int batch, int threads) {
    this.sinkPort = sinkPort;
    this.table = table;
    this.batch = batch;
    this.threads = threads;
  }

  /** Takes the ports of PostgreSQL and the sink, the table, the rows a request, and the threads. */
  public static void main(String[] arguments) throws Exception {
    // The threshold makes the driver fetch binary values from the start. The fetch size is here
    // because a StreamList ignores the endpoint's.
    String url =
        "jdbc:postgresql://127.0.0.1:%s/postgres?user=postgres&prepareThreshold=-1"
            + "&defaultRowFetchSize="
            + FETCH_SIZE;
    try (Connection warehouse = DriverManager.getConnection(url.formatted(arguments[0]));
        CamelContext camel = new DefaultCamelContext()) {
      // The driver streams only within a transaction.
      warehouse.setAutoCommit(false);
      camel.setStreamCaching(false);
      camel
          .getComponent("sql", SqlComponent.class)
          .setDataSource(new SingleConnectionDataSource(warehouse, true));
      camel.addRoutes(
          new CamelSync(
              arguments[1],
              arguments[2],
              Integer.parseInt(arguments[3]),
              Integer.parseInt(arguments[4])));
      camel.start();
      ProducerTemplate trigger = camel.createProducerTemplate();
      while (System.in.read() >= 0) {
        trigger.sendBody("direct:sync", "");
        warehouse.commit();
        System.out.println("done");
      }
      // An orderly shutdown is no part of the work.
      System.exit(0);
    }
  }

  @Override
  public void configure() throws Exception {
    tune(getContext().getComponent("http", HttpComponent.class));
    bindToRegistry(
        "customers",
        new DefaultRowMapperFactory() {
          @Override
          public RowMapper<Customer> newColumnRowMapper() {
            return (row, number) -> Customer.read(row);
          }
        });
    // The queue is long enough that the senders have work while a fetch is awaited. When it
    // is full the reader sends too, which bounds the memory.
    ExecutorService senders =
        new ThreadPoolBuilder(getContext())
            .poolSize(threads)
            .maxPoolSize(threads)
            .maxQueueSize(batch == 1 ? 2000 : 8)
            .build("sender");

    from("direct:sync")
        .toF("sql:select * from %s?outputType=StreamList&rowMapperFactory=#customers", table)
        .split(batch == 1 ? body() : simple("${collate(" + batch + ")}"))
        .streaming()
        .executorService(senders)
        .process(
            exchange -> {
              Message message = exchange.getMessage();
              message.setBody(Customer.json(message.getMandatoryBody()));
              message.setHeader(Exchange.CONTENT_TYPE, "application/json");
            })
        .toF("http://127.0.0.1:%s/upsert?httpMethod=POST", sinkPort);
  }

  /** A connection for each thread, and nothing that this route has no use for. */
  private void tune(HttpComponent http) {
    http.setConnectionsPerRoute(threads);
    http.setMaxTotalConnections(threads);
    http.setSkipRequestHeaders(true);
    http.setSkipResponseHeaders(true);
    http.setCopyHeaders(false);
    http.setCookieManagementDisabled(true);
    http.setAuthCachingDisabled(true);
    http.setConnectionStateDisabled(true);
    http.setContentCompressionDisabled(true);
    http.setRedirectHandlingDisabled(true);
  }
}
