package io.backhaul.plugins.snowflake;

import io.backhaul.spi.Mistakes;
import io.backhaul.spi.Setting;
import io.backhaul.spi.Settings;
import io.backhaul.spi.source.Source;
import io.backhaul.spi.source.SourceType;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.pf4j.Extension;

/** Snowflake. Nothing here loads the driver, so a process that never connects never opens it. */
@Extension
public final class SnowflakeSourceType implements SourceType {
  private static final Pattern PLAIN_SCHEMA = Pattern.compile("[A-Z_][A-Z0-9_]{0,254}");
  private static final Duration SHORTEST_LEASE = Duration.ofSeconds(3);

  private static final List<Setting> SETTINGS =
      List.of(
          Setting.text("account", "The account's identifier, such as myorg-myaccount.").asAddress(),
          Setting.text("user", "The user to sign in as."),
          Setting.secret("private_key", "The user's private key, as PEM text."),
          Setting.text("private_key_file", "A PEM file of the user's private key.").asAddress(),
          Setting.secret("private_key_password", "The password of an encrypted private key."),
          Setting.secret("token", "A programmatic access token, in place of a key."),
          Setting.secret("password", "The user's password, where the account still takes one."),
          Setting.text("warehouse", "The warehouse that runs statements. By default the user's."),
          Setting.text("database", "The database that holds the state schema.").asAddress(),
          Setting.text("schema", "Where a model's unqualified names are looked for."),
          Setting.text("role", "The role to act as. By default the user's."),
          Setting.text("state_schema", "The schema for sync state, logs and snapshots.")
              .orElse("_BACKHAUL"),
          Setting.secret("url", "A JDBC URL, in place of the account's usual address.").asAddress(),
          Setting.of("properties", Setting.Plain.TEXT_MAP, "More properties for the JDBC driver.")
              .asAddress(),
          Setting.duration("connect_timeout", "How long to keep trying to sign in.").orElse("20s"),
          Setting.duration("lease_timeout", "How long a dead process keeps others from running.")
              .orElse("60s"));

  private final Refusals refusals = new Refusals();

  @Override
  public String name() {
    return "snowflake";
  }

  @Override
  public List<Setting> settings() {
    return SETTINGS;
  }

  @Override
  public Source configure(Settings settings) {
    Mistakes mistakes = new Mistakes();
    Login login = new LoginSettings(settings, mistakes).read();
    String schema = settings.text("state_schema").strip().toUpperCase(Locale.ROOT);
    if (!PLAIN_SCHEMA.matcher(schema).matches()) {
      mistakes
          .at("state_schema")
          .add("expected letters, digits and underscores that do not start with a digit");
    }
    Duration leaseTimeout = settings.duration("lease_timeout");
    if (leaseTimeout.compareTo(SHORTEST_LEASE) < 0) {
      mistakes.at("lease_timeout").add("expected at least 3s");
    }
    mistakes.throwIfAny();
    return new SnowflakeSource(login, schema, leaseTimeout, refusals);
  }
}
