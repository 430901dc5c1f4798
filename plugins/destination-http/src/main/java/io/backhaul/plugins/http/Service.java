package io.backhaul.plugins.http;

import io.backhaul.spi.Mistakes;
import io.backhaul.spi.Secret;
import io.backhaul.spi.Setting;
import io.backhaul.spi.Settings;
import io.backhaul.spi.destination.Address;
import java.util.Map;

/**
 * What all the connections of a destination share.
 *
 * @param headers those that are safe to show
 * @param secretHeaders those that go to the host as credentials, so that it masks them
 */
record Service(
    Address base,
    Auth auth,
    Map<String, String> headers,
    Map<String, Secret> secretHeaders,
    boolean gzip) {

  static Service read(Settings settings, Mistakes mistakes) {
    Address base = Address.parse(settings.text("base_url"), mistakes.at("base_url"));
    if (base.rest().contains("?")) {
      mistakes.at("base_url").add("must not have a query. Put it in each endpoint's path");
    }
    Auth auth = Auth.read(settings.group("auth"), mistakes.at("auth"));
    Map<String, String> headers = Headers.byName();
    Map<String, Secret> secretHeaders = Headers.byName();
    Headers.read(settings.textMap("headers"), mistakes.at("headers"))
        .forEach(
            (name, value) -> {
              Mistakes header = mistakes.at("headers").at(name);
              if (value.contains("{{") && value.contains("}}")) {
                header.add(
                    "cannot hold a placeholder. Move it to the headers of an endpoint in the connection's target");
              }
              if (auth.sets(name)) {
                header.add("is already set by auth. Remove one of them");
              }
              if (Setting.namesCredential(name)) {
                secretHeaders.put(name, new Secret(value));
              } else {
                headers.put(name, value);
              }
            });
    return new Service(base, auth, headers, secretHeaders, settings.flag("gzip"));
  }

  boolean signsInWith(String header) {
    return auth.sets(header) || secretHeaders.containsKey(header);
  }

  Map<String, String> identity() {
    return auth.account()
        .map(account -> Map.of("base_url", base.prefix(), "account", account))
        .orElseGet(() -> Map.of("base_url", base.prefix()));
  }
}
