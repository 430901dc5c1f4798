package io.backhaul.store;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.backhaul.spi.SyncException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.util.Optional;
import org.apache.commons.io.FileUtils;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.jooq.conf.Settings;
import org.jooq.impl.DSL;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** SQLite, in the home. The processes of one machine may share it. */
record Embedded(HikariDataSource pool, DSLContext sql) implements Database {
  static synchronized Embedded open(Home home) {
    Path file = home.store();
    try (FileChannel lock = FileChannel.open(home.path().resolve("store.lock"), CREATE, WRITE)) {
      lock.lock();
      if (Files.notExists(file)) {
        create(home);
      }
      Path unpacked = Files.createTempDirectory("backhaul-sqlite");
      System.setProperty("org.sqlite.tmpdir", unpacked.toString());
      HikariDataSource pool = pool(file);
      // The driver has loaded its native library, and would delete the copy only at a clean exit.
      FileUtils.deleteQuietly(unpacked.toFile());
      DSLContext sql = DSL.using(pool, SQLDialect.SQLITE, new Settings().withExecuteLogging(false));
      if (!Migrations.STORE.complete(Database.changesets(sql), "sqlite")) {
        try (Connection connection = pool.getConnection()) {
          Migrations.STORE.apply(connection, Optional.empty());
        }
      }
      return new Embedded(pool, sql);
    } catch (IOException | SQLException | RuntimeException e) {
      throw new SyncException("Cannot open the store %s: %s".formatted(file, e.getMessage()), e);
    }
  }

  /** An immediate transaction has taken its turn by beginning. */
  @Override
  public void takeTurn(DSLContext transaction) {}

  @Override
  public Clock corrected(Clock clock) {
    return clock;
  }

  private static HikariDataSource pool(Path file) {
    SQLiteConfig sqlite = new SQLiteConfig();
    sqlite.setJournalMode(SQLiteConfig.JournalMode.WAL);
    sqlite.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    sqlite.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
    sqlite.setBusyTimeout(30_000);
    SQLiteDataSource source = new SQLiteDataSource(sqlite);
    source.setUrl("jdbc:sqlite:" + file.toUri());
    HikariConfig config = new HikariConfig();
    config.setDataSource(source);
    config.setMinimumIdle(1);
    config.setMaximumPoolSize(8);
    return new HikariDataSource(config);
  }

  private static void create(Home home) throws IOException {
    Path copy = home.scratch().resolve("store.db");
    try (InputStream empty = Store.class.getResourceAsStream("/sql/store/empty.db")) {
      Files.copy(requireNonNull(empty), copy, StandardCopyOption.REPLACE_EXISTING);
    }
    Files.move(copy, home.store(), StandardCopyOption.ATOMIC_MOVE);
  }
}
