package io.backhaul.plugins.postgres;

import io.backhaul.spi.InvalidSettingsException;
import io.backhaul.spi.InvalidSettingsException.Mistake;
import io.backhaul.spi.Setting;
import io.backhaul.spi.Settings;
import io.backhaul.spi.source.Source;
import io.backhaul.spi.source.SourceType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.pf4j.Extension;

/** PostgreSQL 14 and later. */
@Extension
public final class PostgresSourceType implements SourceType {
  private static final Pattern MEMORY = Pattern.compile("([0-9]{1,6}) ?([MG]B)");

  private static final List<Setting> SETTINGS =
      List.of(
          Setting.text("host", "The server's name or IP address.").asAddress(),
          Setting.integer("port", 1, 65535, "The server's port.").orElse(5432).asAddress(),
          Setting.text("database", "The database that holds the models.").asAddress(),
          Setting.text("user", "The role to log in as."),
          Setting.secret("password", "The role's password."),
          Setting.secret("url", "A postgres:// or JDBC URL, in place of the separate settings.")
              .asAddress(),
          Setting.text("state_schema", "The schema for sync state, logs and snapshots.")
              .orElse("_backhaul"),
          Setting.choice(
              "ssl_mode",
              LoginSettings.SSL_MODES,
              "How TLS is used. By default verify-full with ssl_root_cert, and otherwise prefer."),
          Setting.text("ssl_root_cert", "A PEM file of the authorities to trust."),
          Setting.text("ssl_cert", "A PEM file of the client's certificate."),
          Setting.text("ssl_key", "A file of the client's key: PKCS #8 or PKCS #12."),
          Setting.secret("ssl_password", "The password of ssl_key."),
          Setting.duration("connect_timeout", "How long to wait for the server when connecting.")
              .orElse("10s"),
          Setting.text("work_mem", "Server memory for each sort or join.").orElse("256MB"),
          Setting.text("maintenance_work_mem", "Server memory for indexing and vacuuming.")
              .orElse("256MB"));

  @Override
  public String name() {
    return "postgres";
  }

  @Override
  public List<Setting> settings() {
    return SETTINGS;
  }

  @Override
  public Source configure(Settings settings) {
    List<Mistake> mistakes = new ArrayList<>();
    Login login = new LoginSettings(settings, mistakes).read();
    String schema = settings.text("state_schema").strip().toLowerCase(Locale.ROOT);
    if (!Names.isPlain(schema) || schema.startsWith("pg_")) {
      mistakes.add(
          new Mistake(
              "state_schema",
              "expected up to 63 letters, digits and underscores that are not a reserved word and"
                  + " do not start with a digit or pg_"));
    }
    String workMemory = memory(settings, "work_mem", mistakes);
    String maintenanceMemory = memory(settings, "maintenance_work_mem", mistakes);
    if (!mistakes.isEmpty()) {
      throw new InvalidSettingsException(mistakes);
    }
    return new PostgresSource(login, schema, PostgresSession.setup(workMemory, maintenanceMemory));
  }

  private static String memory(Settings settings, String key, List<Mistake> mistakes) {
    Matcher size = MEMORY.matcher(settings.text(key).strip().toUpperCase(Locale.ROOT));
    long megabytes =
        size.matches()
            ? Long.parseLong(size.group(1)) * (size.group(2).equals("GB") ? 1024 : 1)
            : 0;
    if (megabytes < 1 || megabytes > 1024 * 1024) {
      mistakes.add(new Mistake(key, "expected a size from 1MB to 1024GB, such as 256MB"));
    }
    return megabytes + "MB";
  }
}
