package io.backhaul.plugins.crm.hubspot;

import io.backhaul.plugins.crm.Crm;
import io.backhaul.plugins.crm.Field;
import io.backhaul.plugins.crm.Quota;
import io.backhaul.plugins.crm.Records;
import io.backhaul.plugins.crm.Schema;
import io.backhaul.spi.Json;
import io.backhaul.spi.Settings;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Credentials;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.RemoteObject;
import io.backhaul.spi.destination.Response;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** One HubSpot account. */
final class HubSpot implements Crm {
  static final String NAME = "HubSpot";

  private final Api api;
  private final Auth auth;
  private final Catalog catalog;

  HubSpot(Api api, Auth auth) {
    this.api = api;
    this.auth = auth;
    this.catalog = new Catalog(api);
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Credentials signIn(Http http) {
    return auth.signIn(http);
  }

  @Override
  public Account account(Http http) {
    String id = Json.text(Answers.read(http.send(api.get("account-info", "details"))), "portalId");
    if (id.isEmpty()) {
      throw new SyncException("The answer names no HubSpot account. Check base_url.");
    }
    return new Account(id, "");
  }

  @Override
  public List<RemoteObject> objects(Http http) {
    return catalog.objects(http);
  }

  @Override
  public Schema describe(String object, Http http) {
    return catalog.describe(object, http);
  }

  @Override
  public Optional<Quota.Usage> usage(Response answer) {
    return RateLimits.daily(answer);
  }

  @Override
  public Optional<Duration> allowedInterval(Response answer) {
    return RateLimits.interval(answer);
  }

  @Override
  public Records records(Account account, Schema schema, Field match, Settings target) {
    return new HubSpotRecords(
        api, new OwnApp(auth), schema.name(), match, target.flag("case_sensitive"));
  }
}
