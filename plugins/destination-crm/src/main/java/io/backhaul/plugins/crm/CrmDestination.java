package io.backhaul.plugins.crm;

import io.backhaul.spi.Setting;
import io.backhaul.spi.Settings;
import io.backhaul.spi.destination.Credentials;
import io.backhaul.spi.destination.Destination;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.RemoteField;
import io.backhaul.spi.destination.RemoteObject;
import io.backhaul.spi.destination.Response;
import io.backhaul.spi.destination.Target;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What every CRM does alike, around the {@link Crm} that knows its API. */
public final class CrmDestination implements Destination {
  public static final List<Setting> TARGET_SETTINGS =
      List.of(
          Setting.text("object", "The kind of record that rows become.").required(),
          Setting.text("match_on", "The mapped field by which a row finds its record.").required(),
          Setting.choice(
                  "on_remove",
                  List.of("delete_created", "delete_any", "clear"),
                  "What mirror mode does when a row leaves: delete its record if this connection created it, delete it in any case, or empty the mapped fields.")
              .orElse("delete_created"),
          Setting.flag("create", true, "Whether a row that has no record gets a new one."));

  private final Crm crm;
  private final Schemas schemas;
  private final int reserve;

  /** The settings are the destination's, with {@link Quota#SETTING}. */
  public CrmDestination(Crm crm, Schemas schemas, Settings settings) {
    this.crm = crm;
    this.schemas = schemas;
    this.reserve = settings.integer(Quota.SETTING.name());
  }

  @Override
  public Credentials signIn(Http http) {
    return crm.signIn(http);
  }

  @Override
  public Optional<Duration> allowedInterval(Response answer) {
    return crm.allowedInterval(answer);
  }

  @Override
  public String check(Http http) {
    return "Signed in to %s account %s".formatted(crm.name(), crm.account(http).id());
  }

  @Override
  public List<RemoteObject> objects(Http http) {
    return crm.objects(http);
  }

  @Override
  public List<RemoteField> fields(String object, Http http) {
    // Whoever asks may have just created a field. The checks that follow reuse this answer.
    return schemas.fresh(crm, crm.account(http), object, http).remoteFields();
  }

  @Override
  public Target target(Settings settings) {
    return new CrmTarget(crm, schemas, reserve, settings);
  }
}
