package io.backhaul.store;

import static java.util.Objects.requireNonNull;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.name;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.backhaul.spi.SyncException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.jooq.conf.Settings;
import org.jooq.exception.DataAccessException;
import org.jooq.impl.DSL;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** The embedded database of definitions and run history. Several processes may share one. */
public final class Store implements AutoCloseable {
  private final HikariDataSource pool;
  private final DSLContext sql;

  /** SQLite makes writers poll for its lock, so those of one process queue here instead. */
  private final ReentrantLock writer = new ReentrantLock(true);

  private Store(Path file) {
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
    pool = new HikariDataSource(config);
    sql = DSL.using(pool, SQLDialect.SQLITE, new Settings().withExecuteLogging(false));
  }

  /** Opens the home's store, creating or migrating it if need be. */
  public static synchronized Store open(Home home) {
    Path file = home.path().resolve("store.db");
    try (FileChannel lock =
        FileChannel.open(
            home.path().resolve("store.lock"),
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE)) {
      lock.lock();
      if (Files.notExists(file)) {
        create(home, file);
      }
      Store store = new Store(file);
      store.migrate();
      return store;
    } catch (IOException | SQLException | RuntimeException e) {
      throw new SyncException("Cannot open the store %s: %s".formatted(file, e.getMessage()), e);
    }
  }

  /** For reading. */
  public DSLContext sql() {
    return sql;
  }

  /** For a library that keeps its own table consistent. */
  public DataSource dataSource() {
    return pool;
  }

  /** Runs the work in one durable transaction. Writers take turns, so keep it short. */
  public <T> T write(Function<DSLContext, T> work) {
    writer.lock();
    try {
      return sql.transactionResult(transaction -> work.apply(transaction.dsl()));
    } catch (DataAccessException e) {
      throw new SyncException("Cannot write to the store: " + e.getCause(), e);
    } finally {
      writer.unlock();
    }
  }

  @Override
  public void close() {
    pool.close();
  }

  private static void create(Home home, Path file) throws IOException {
    Path copy = home.scratch().resolve("store.db");
    try (InputStream empty = Store.class.getResourceAsStream("/sql/store/empty.db")) {
      Files.copy(requireNonNull(empty), copy, StandardCopyOption.REPLACE_EXISTING);
    }
    Files.move(copy, file, StandardCopyOption.ATOMIC_MOVE);
  }

  private void migrate() throws SQLException {
    List<String> applied =
        sql.select(field(name("id"), String.class))
            .from(name("databasechangelog"))
            .fetchInto(String.class);
    if (!Migrations.STORE.complete(applied, "sqlite")) {
      try (Connection connection = pool.getConnection()) {
        Migrations.STORE.apply(connection, Optional.empty());
      }
    }
  }
}
