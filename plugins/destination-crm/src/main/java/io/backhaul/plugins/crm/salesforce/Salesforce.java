package io.backhaul.plugins.crm.salesforce;

import io.backhaul.plugins.crm.Crm;
import io.backhaul.plugins.crm.Field;
import io.backhaul.plugins.crm.Members;
import io.backhaul.plugins.crm.Quota;
import io.backhaul.plugins.crm.Records;
import io.backhaul.plugins.crm.Schema;
import io.backhaul.spi.Json;
import io.backhaul.spi.Mistakes;
import io.backhaul.spi.Settings;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Address;
import io.backhaul.spi.destination.Credentials;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.RemoteObject;
import io.backhaul.spi.destination.Response;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One org. */
final class Salesforce implements Crm {
  private static final Pattern IDENTITY = Pattern.compile(".*/id/(\\w+)/(\\w+)");
  private static final Pattern NOT_AN_API =
      Pattern.compile(
          ".*(//(login|test)\\.salesforce\\.com|\\.lightning\\.force\\.com|\\.salesforce-setup\\.com)");

  private final Api api;
  private final SignIn signIn;

  Salesforce(Settings settings) {
    Mistakes mistakes = new Mistakes();
    String url = settings.text("url").strip();
    // Setup shows a My Domain without its scheme.
    String origin =
        Address.parse(url.contains("://") ? url : "https://" + url, mistakes.at("url")).origin();
    if (NOT_AN_API.matcher(origin).matches()) {
      mistakes
          .at("url")
          .add(
              "expected the org's own address, which ends in .my.salesforce.com. Setup shows it under My Domain");
    }
    api = new Api(origin, settings.integer("api_version"));
    signIn = new SignIn(origin, settings.group("auth"), mistakes.at("auth"));
    mistakes.throwIfAny();
  }

  @Override
  public String name() {
    return "Salesforce";
  }

  @Override
  public Credentials signIn(Http http) {
    return signIn.send(http);
  }

  @Override
  public Account account(Http http) {
    Response answer = http.send(api.get("/"));
    Matcher identity = IDENTITY.matcher(Json.text(Api.read(answer), "identity"));
    if (!identity.matches()) {
      throw Api.unreadable(answer);
    }
    return new Account(identity.group(1), identity.group(2));
  }

  @Override
  public List<RemoteObject> objects(Http http) {
    return Members.list(Api.read(http.send(api.get("/sobjects"))), "sobjects").stream()
        .filter(it -> Members.flag(it, "createable") || Members.flag(it, "updateable"))
        .map(it -> new RemoteObject(Json.text(it, "name"), Json.text(it, "label")))
        .toList();
  }

  @Override
  public Schema describe(String object, Http http) {
    Optional<Response> answer =
        Optional.of(object)
            .filter(it -> it.matches("\\w+"))
            .map(it -> http.send(api.get("/sobjects/" + it + "/describe")))
            .filter(it -> it.status() != 404);
    if (answer.isEmpty()) {
      throw new SyncException(
          "Salesforce has no object '%s' that this user can see. Give its API name, such as Contact or Invoice__c, and check the user's permissions."
              .formatted(object));
    }
    return Description.read(Api.read(answer.get()));
  }

  @Override
  public Optional<Quota.Usage> usage(Response answer) {
    return Api.usage(answer);
  }

  @Override
  public Records records(Account account, Schema schema, Field match, Settings target) {
    return new SalesforceRecords(api, account, schema, match, target);
  }
}
