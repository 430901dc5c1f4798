package io.backhaul.plugins.http;

import io.backhaul.spi.Setting;
import io.backhaul.spi.Settings;
import io.backhaul.spi.destination.Destination;
import io.backhaul.spi.destination.DestinationType;
import java.util.List;
import org.pf4j.Extension;

/** Any HTTP API that takes JSON or forms. */
@Extension
public final class HttpDestinationType implements DestinationType {
  @Override
  public String name() {
    return "http";
  }

  @Override
  public List<Setting> settings() {
    return List.of(
        Setting.text("base_url", "The http or https address that every path is added to.")
            .required()
            .asAddress(),
        Auth.SETTING,
        Setting.of("headers", Setting.Plain.TEXT_MAP, "Headers for every request."),
        Setting.flag("gzip", false, "Whether to compress request bodies."),
        Setting.text("check_path", "A path whose GET succeeds only with valid credentials."));
  }

  @Override
  public List<Setting> targetSettings() {
    return List.of(
        Setting.integer(
            "batch_size",
            1,
            100_000,
            "The most rows in a request, as a JSON array. Without it, one object a request."),
        Setting.choice(
                "format",
                List.of("json", "form", "identify", "track"),
                "How rows are written. identify and track are events in the Segment spec.")
            .orElse("json"),
        Setting.text(
            "event", "For track: the name of every event, if no field named event is mapped."),
        endpoint("upsert", "POST", "The request for new and changed rows."),
        endpoint("insert", "POST", "The request for new rows, in place of upsert."),
        endpoint("update", "POST", "The request for changed rows, in place of upsert."),
        endpoint("delete", "DELETE", "The request for removed rows, in mirror mode."),
        Setting.text(
            "match_on",
            "The mapped field by which the API knows a record, if not the primary key."),
        RowErrors.SETTING);
  }

  @Override
  public Destination configure(Settings settings) {
    return new HttpDestination(settings);
  }

  private static Setting endpoint(String name, String method, String description) {
    return Setting.group(
        name,
        description,
        Setting.choice("method", List.of("POST", "PUT", "PATCH", "DELETE"), "The HTTP method.")
            .orElse(method),
        Setting.text(
            "path", "What follows base_url. It may hold a query, {{ key }} and {{ row.FIELD }}."),
        Setting.of("headers", Setting.Plain.TEXT_MAP, "Headers, which may hold placeholders."),
        Setting.of(
            "body",
            Setting.Plain.JSON,
            "A structure with placeholders, in place of the mapped row. \"\" sends no body."),
        Setting.of("item", Setting.Plain.JSON, "The structure of each row within {{ rows }}."));
  }
}
