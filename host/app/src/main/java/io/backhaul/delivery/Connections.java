package io.backhaul.delivery;

import io.backhaul.definition.DestinationDefinition;
import java.io.IOException;
import java.net.ProxySelector;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hc.client5.http.ClientProtocolException;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.config.TlsConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.ManagedHttpClientConnectionFactory;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.impl.routing.SystemDefaultRoutePlanner;
import org.apache.hc.client5.http.io.HttpClientConnectionManager;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.client5.http.routing.HttpRoutePlanner;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.io.SocketConfig;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.pool.PoolConcurrencyPolicy;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;

/** A destination's pool of connections. It never repeats a request or follows a redirect. */
final class Connections implements AutoCloseable {
  private final HttpClientConnectionManager pool;
  private final HttpRoutePlanner planner =
      new SystemDefaultRoutePlanner(ProxySelector.getDefault());
  private final Map<HttpHost, CloseableHttpClient> clients = new ConcurrentHashMap<>();

  Connections(DestinationDefinition destination) {
    Timeout timeout = Timeout.of(destination.limits().timeout());
    Http1Config sizes =
        Http1Config.custom().setMaxLineLength(16_384).setMaxHeaderCount(100).build();
    pool =
        PoolingHttpClientConnectionManagerBuilder.create()
            .setConnectionFactory(
                ManagedHttpClientConnectionFactory.builder().http1Config(sizes).build())
            .setTlsSocketStrategy(
                new DefaultClientTlsStrategy(Trust.context(destination.caCertificate())))
            .setDefaultTlsConfig(TlsConfig.custom().setHandshakeTimeout(timeout).build())
            // A read with a timeout takes three system calls, so the wire ends slow exchanges
            // itself.
            .setDefaultSocketConfig(SocketConfig.custom().setSoTimeout(Timeout.DISABLED).build())
            .setDefaultConnectionConfig(
                ConnectionConfig.custom()
                    .setConnectTimeout(timeout)
                    .setSocketTimeout(Timeout.DISABLED)
                    .setValidateAfterInactivity(TimeValue.ofMilliseconds(200))
                    .build())
            .setPoolConcurrencyPolicy(PoolConcurrencyPolicy.LAX)
            // One more, for signing in.
            .setMaxConnPerRoute(destination.limits().concurrency() + 1)
            .build();
  }

  ClassicHttpResponse send(ClassicHttpRequest request) throws IOException {
    HttpHost host = new HttpHost(request.getScheme(), request.getAuthority());
    CloseableHttpClient client = clients.get(host);
    if (client == null) {
      client = clientFor(host);
      clients.put(host, client);
    }
    return client.executeOpen(host, request, null);
  }

  @Override
  public void close() {
    pool.close(CloseMode.IMMEDIATE);
  }

  /** The minimal client does much less for each request, but knows no proxies. */
  private CloseableHttpClient clientFor(HttpHost host) throws ClientProtocolException {
    try {
      if (planner.determineRoute(host, HttpClientContext.create()).getProxyHost() == null) {
        return HttpClients.createMinimal(pool);
      }
    } catch (HttpException e) {
      throw new ClientProtocolException(e);
    }
    return HttpClients.custom()
        .setConnectionManager(pool)
        .setRoutePlanner(planner)
        .setDefaultRequestConfig(
            RequestConfig.custom()
                .setAuthenticationEnabled(false)
                .setProtocolUpgradeEnabled(false)
                .build())
        .disableAutomaticRetries()
        .disableRedirectHandling()
        .disableCookieManagement()
        .disableAuthCaching()
        .disableConnectionState()
        .disableContentCompression()
        .build();
  }
}
