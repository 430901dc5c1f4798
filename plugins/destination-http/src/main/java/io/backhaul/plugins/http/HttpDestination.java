package io.backhaul.plugins.http;

import io.backhaul.spi.Mistakes;
import io.backhaul.spi.Secret;
import io.backhaul.spi.Settings;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Credentials;
import io.backhaul.spi.destination.Destination;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.Response;
import io.backhaul.spi.destination.Target;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One API: its address and credentials. */
final class HttpDestination implements Destination {
  private final Service service;
  private final Optional<URI> checkUrl;

  HttpDestination(Settings settings) {
    Mistakes mistakes = new Mistakes();
    this.service = Service.read(settings, mistakes);
    Optional<UrlTemplate> check =
        settings
            .optionalText("check_path")
            .map(path -> new UrlTemplate(service.base(), path, false, mistakes.at("check_path")));
    for (Placeholder placeholder : check.map(UrlTemplate::placeholders).orElse(List.of())) {
      placeholder.report("has no value here, as a check sends no row", mistakes);
    }
    mistakes.throwIfAny();
    this.checkUrl = check.flatMap(UrlTemplate::constant);
  }

  @Override
  public Credentials signIn(Http http) {
    Credentials credentials = service.auth().signIn(http);
    Map<String, Secret> headers = new HashMap<>(service.secretHeaders());
    headers.putAll(credentials.headers());
    return new Credentials(headers, credentials.lifetime());
  }

  @Override
  public String check(Http http) {
    if (checkUrl.isEmpty()) {
      return "reachable: HEAD of base_url answered %s. That does not verify the paths or the credentials; check_path can verify the credentials"
          .formatted(ask("HEAD", service.base().uri(), http).status());
    }
    Response answer = ask("GET", checkUrl.get(), http);
    String found = "GET %s answered %s".formatted(checkUrl.get().getRawPath(), answer.status());
    if (!answer.successful()) {
      throw new SyncException(
          found
              + (answer.status() / 100 == 3
                  ? ", and redirects are not followed. Point base_url and check_path at the final address."
                  : ". Check base_url, check_path and the credentials."));
    }
    return found + ". The endpoints that take rows were not tried";
  }

  @Override
  public Target target(Settings settings) {
    return new HttpTarget(service, settings);
  }

  private Response ask(String method, URI url, Http http) {
    return http.send(new Request(method, url, service.headers(), new byte[0], false));
  }
}
