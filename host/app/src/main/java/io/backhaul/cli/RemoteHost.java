package io.backhaul.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.json.Records;
import io.backhaul.spi.Json;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Percent;
import io.backhaul.sync.HttpUrl;
import jakarta.json.JsonException;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.util.Arrays;
import java.util.NoSuchElementException;
import java.util.Optional;
import javax.net.ssl.SSLException;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Requests to another host's API. Whatever is not a success is a {@link RemoteException}. */
final class RemoteHost {
  private static final Duration CONNECTING = Duration.ofSeconds(10);

  /** For what a host answers from its store. Work in a warehouse has no bound. */
  static final Duration PROMPTLY = Duration.ofSeconds(30);

  private static final int PROBLEM_BYTES = 1 << 20;

  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(CONNECTING)
          .build();
  private final String url;
  private final String token;

  private RemoteHost(String url, String token) {
    this.url = url;
    this.token = token;
  }

  /** Asks for /health first, so that a mistyped URL gets neither the token nor a secret. */
  static RemoteHost reach(String url, Optional<String> token) {
    RemoteHost host =
        new RemoteHost(
            checked(url.strip().replaceFirst("/+$", "")),
            token
                .map(String::strip)
                .filter(it -> it.matches("[ -~]+"))
                .orElseThrow(
                    () ->
                        new RemoteException(
                            400,
                            "Set BACKHAUL_TOKEN to a token of that host. 'backhaul token create' makes one there.")));
    try {
      if (host.json(HttpRequest.newBuilder(URI.create(host.url + "/health")).timeout(PROMPTLY))
          .getString("status", "")
          .equals("ok")) {
        return host;
      }
    } catch (RemoteException e) {
      if (e.passing()) {
        throw e;
      }
    }
    throw new RemoteException(
        404,
        "%s is not a Backhaul host: it gives no health at /health. Give the URL at which its web UI opens, with https:// if it has that."
            .formatted(host.url));
  }

  /** Fills in each %s with a value, percent-encoded. Dots are too, so that none climbs the path. */
  static String path(String pattern, Object... values) {
    return pattern.formatted(
        Arrays.stream(values)
            .map(it -> Percent.encode(it.toString()).replace(".", "%2E"))
            .toArray());
  }

  HttpRequest.Builder request(String method, String path) {
    return HttpRequest.newBuilder(URI.create(url + "/api/v1" + path))
        .header("Authorization", "Bearer " + token)
        .method(method, HttpRequest.BodyPublishers.noBody());
  }

  HttpRequest.Builder request(String method, String path, Object body) {
    return request(method, path)
        .header("Content-Type", "application/json")
        .method(method, HttpRequest.BodyPublishers.ofString(Json.write(Records.toJson(body))));
  }

  /** No content reads as an empty object. */
  JsonObject json(HttpRequest.Builder request) {
    String text = text(request);
    return text.isEmpty()
        ? JsonValue.EMPTY_JSON_OBJECT
        : object(text)
            .orElseThrow(
                () ->
                    new RemoteException(
                        404, url + " answered with something other than Backhaul's JSON."));
  }

  String text(HttpRequest.Builder request) {
    try (InputStream body = open(request)) {
      return new String(body.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw unreachable(e);
    }
  }

  InputStream open(HttpRequest.Builder request) {
    try {
      HttpResponse<InputStream> answer =
          http.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
      if (answer.statusCode() / 100 == 2) {
        return answer.body();
      }
      try (InputStream body = answer.body()) {
        throw refusal(answer.statusCode(), new String(body.readNBytes(PROBLEM_BYTES), UTF_8));
      }
    } catch (IOException e) {
      throw unreachable(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SyncException("Stopped waiting for " + url + ".", e);
    }
  }

  private RemoteException refusal(int status, String body) {
    String detail =
        object(body)
            .map(problem -> problem.getString("detail", null))
            .orElse("%s answered with status %d.".formatted(url, status));
    return new RemoteException(
        status, status == 401 ? "%s refused BACKHAUL_TOKEN. %s".formatted(url, detail) : detail);
  }

  private RemoteException unreachable(IOException failure) {
    Throwable root = ExceptionUtils.getRootCause(failure);
    String why =
        root instanceof UnresolvedAddressException
            ? "its name is unknown"
            : failure instanceof HttpTimeoutException
                ? "it gave no answer in time"
                : failure instanceof ConnectException
                    ? "it takes no connection"
                    : failure instanceof SSLException
                        ? "TLS failed: " + root.getMessage()
                        : "it broke off the exchange";
    return new RemoteException(
        RemoteException.NO_ANSWER,
        "Cannot reach %s: %s. Check the URL, and that 'backhaul serve' runs there."
            .formatted(url, why));
  }

  private static Optional<JsonObject> object(String text) {
    try {
      return Json.parse(text) instanceof JsonObject object ? Optional.of(object) : Optional.empty();
    } catch (JsonException | NoSuchElementException e) {
      return Optional.empty();
    }
  }

  /** The message leaves the URL out, since it may hold a password. */
  private static String checked(String url) {
    return HttpUrl.parse(url)
        .filter(it -> it.getRawQuery() == null && it.getRawFragment() == null)
        .orElseThrow(
            () ->
                new RemoteException(
                    400,
                    "Expected the server's URL as http(s)://HOST[:PORT], with no user or query. The token goes in BACKHAUL_TOKEN."))
        .toString();
  }
}
