package io.backhaul.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.backhaul.spi.SyncException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import liquibase.Contexts;
import liquibase.LabelExpression;
import liquibase.Liquibase;
import liquibase.Scope;
import liquibase.UpdateSummaryEnum;
import liquibase.database.Database;
import liquibase.database.DatabaseFactory;
import liquibase.database.jvm.JdbcConnection;
import liquibase.lockservice.LockServiceFactory;
import liquibase.resource.ClassLoaderResourceAccessor;
import liquibase.ui.LoggerUIService;

/** A Liquibase changelog from {@code sql/}. */
public final class Migrations {
  public static final Migrations STORE = new Migrations("sql/store/changelog.sql");
  public static final Migrations WAREHOUSE = new Migrations("sql/warehouse/changelog.sql");
  public static final Migrations SNOWFLAKE = new Migrations("sql/warehouse/snowflake.sql");

  /** Held, since a logger that is collected forgets its level. */
  private static final Logger LIQUIBASE_LOG = Logger.getLogger("liquibase");

  private static final Pattern CHANGESET =
      Pattern.compile(
          "(?m)^--changeset backhaul:(\\S+)(?:.* dbms:(\\S+))?.*(?s)(.*?)(?=^--changeset|\\z)");

  private final String changelog;

  private Migrations(String changelog) {
    this.changelog = changelog;
  }

  /**
   * Whether a database that has had these changesets needs no more. Asking Liquibase would cost
   * half a second of every start.
   *
   * @param dbms Liquibase's short name for the database
   * @throws SyncException if a later release has migrated it
   */
  public boolean complete(List<String> applied, String dbms) {
    Set<String> known = changesets(dbms).keySet();
    if (!known.containsAll(applied)) {
      throw new SyncException(
          "A newer release of Backhaul has migrated these tables. Upgrade this one to use them.");
    }
    return applied.containsAll(known);
  }

  /** Migrates. The caller keeps other processes out, so a lock that it finds is a dead one's. */
  public void apply(Connection connection, Optional<String> schema) {
    // Liquibase keeps its state in statics.
    synchronized (Migrations.class) {
      LIQUIBASE_LOG.setLevel(Level.WARNING);
      System.setProperty("liquibase.analytics.enabled", "false");
      try {
        Scope.child(
            Map.of(Scope.Attr.ui.name(), new LoggerUIService()), () -> update(connection, schema));
      } catch (Exception e) {
        throw new SyncException("Could not migrate Backhaul's tables: " + e.getMessage(), e);
      }
    }
  }

  private void update(Connection connection, Optional<String> schema) throws Exception {
    Database database =
        DatabaseFactory.getInstance()
            .findCorrectDatabaseImplementation(new JdbcConnection(connection));
    try {
      if (schema.isPresent()) {
        database.setDefaultSchemaName(schema.get());
      }
      LockServiceFactory.getInstance().getLockService(database).forceReleaseLock();
      Liquibase liquibase =
          new Liquibase(
              changelog, new ClassLoaderResourceAccessor(getClass().getClassLoader()), database);
      liquibase.setShowSummary(UpdateSummaryEnum.OFF);
      liquibase.update(new Contexts(), new LabelExpression());
    } finally {
      LockServiceFactory.getInstance().resetAll();
    }
  }

  /** The text of each changeset for this database, by id and in order. */
  public Map<String, String> changesets(String dbms) {
    try (InputStream text = getClass().getClassLoader().getResourceAsStream(changelog)) {
      Map<String, String> changesets = new LinkedHashMap<>();
      Matcher found = CHANGESET.matcher(new String(requireNonNull(text).readAllBytes(), UTF_8));
      while (found.find()) {
        if (found.group(2) == null || found.group(2).contains(dbms)) {
          changesets.put(found.group(1), found.group(3).strip());
        }
      }
      return changesets;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
