package io.backhaul.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.definition.DbtCloud;
import io.backhaul.host.Host;
import io.backhaul.run.RefusedException;
import io.backhaul.run.Trigger;
import io.backhaul.sync.Scope;
import io.javalin.http.UnauthorizedResponse;
import jakarta.json.JsonNumber;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.security.MessageDigest;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;

/**
 * Receives dbt Cloud's webhooks. dbt Cloud switches off one that keeps failing, so a true event
 * that starts nothing still gets a 200.
 */
final class DbtCloudRoutes {
  /** Has either the id of a run, or why there is none. */
  record Receipt(Optional<String> run, Optional<String> ignored) {
    static Receipt ignoring(String why) {
      return new Receipt(Optional.empty(), Optional.of(why));
    }
  }

  private static final String COMPLETED = "job.run.completed";
  private static final String SUCCESS = "10";
  private static final int LONGEST_VALUE = 200;

  private final Host host;

  DbtCloudRoutes(Host host) {
    this.host = host;
  }

  List<Route> routes() {
    return List.of(
        Route.post(
                "/webhooks/dbt-cloud/{id}",
                Rule.PUBLIC,
                "Take an event that dbt Cloud has signed with a connection's secret")
            .takes(Schemas.OBJECT)
            .answers(Receipt.class, this::receive));
  }

  private Receipt receive(Call call) {
    byte[] body = Input.bytes(call.http().req(), Input.MOST_BYTES);
    String signature = Optional.ofNullable(call.http().header("Authorization")).orElse("");
    // One answer for all three, so that a stranger learns no connection's id.
    DbtCloud webhook =
        host.definitions()
            .dbtCloud(call.id())
            .filter(it -> signed(it, body, signature))
            .orElseThrow(
                () ->
                    new UnauthorizedResponse(
                        "The signature is wrong, or no connection of this id has 'dbt_cloud'. Set"
                            + " its 'dbt_cloud.secret' to the webhook's secret key."));
    JsonObject event = Input.object(body);
    if (!value(event, "eventType").equals(COMPLETED)) {
      return Receipt.ignoring("Only the event " + COMPLETED + " starts a run.");
    }
    if (!(event.get("data") instanceof JsonObject data)) {
      throw Parameter.expected("data", "an object");
    }
    String job = value(data, "jobId");
    if (!webhook.follows(job)) {
      return Receipt.ignoring("Job " + job + " is not in 'dbt_cloud.job_id'.");
    }
    if (!value(data, "runStatusCode").equals(SUCCESS)) {
      return Receipt.ignoring("The job did not succeed.");
    }
    return start(
        Trigger.of(call.id(), "dbt_cloud", Scope.NORMAL)
            .by(
                "dbt:job %s, run %s".formatted(job, value(data, "runId")),
                Optional.of("dbt-cloud:" + value(event, "eventId"))));
  }

  private Receipt start(Trigger trigger) {
    try {
      return new Receipt(Optional.of(host.runner().trigger(trigger).id()), Optional.empty());
    } catch (RefusedException paused) {
      return Receipt.ignoring(String.valueOf(paused.getMessage()));
    }
  }

  private static boolean signed(DbtCloud webhook, byte[] body, String signature) {
    String expected =
        new HmacUtils(HmacAlgorithms.HMAC_SHA_256, webhook.secret().reveal()).hmacHex(body);
    return MessageDigest.isEqual(
        expected.getBytes(UTF_8), signature.toLowerCase(Locale.ROOT).getBytes(UTF_8));
  }

  private static String value(JsonObject object, String name) {
    JsonValue value = object.get(name);
    String text =
        value instanceof JsonString string
            ? string.getString()
            : value instanceof JsonNumber ? value.toString() : "";
    if (text.isEmpty() || text.length() > LONGEST_VALUE) {
      throw Parameter.expected(name, "a number, or 1 to " + LONGEST_VALUE + " characters");
    }
    return text;
  }
}
