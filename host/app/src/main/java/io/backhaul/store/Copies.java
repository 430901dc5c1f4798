package io.backhaul.store;

import static io.backhaul.sql.store.DefaultSchema.DEFAULT_SCHEMA;
import static io.backhaul.sql.store.Tables.DEFINITION;
import static io.backhaul.sql.store.Tables.SECRET_KEY;
import static java.nio.file.StandardOpenOption.WRITE;

import io.backhaul.spi.SyncException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jooq.DSLContext;
import org.jooq.Record;
import org.jooq.Table;
import org.jooq.exception.DataAccessException;

/** Copies a home's embedded store whole, as it is at one moment. */
public final class Copies {
  private static final int BATCH = 50;

  private final Home home;

  public Copies(Home home) {
    if (Files.notExists(home.store())) {
      throw new StoreSettingException(
          "There is no embedded store in %s. Name its home with --home.".formatted(home.path()));
    }
    this.home = home;
  }

  /** Holds up no writer. The file appears only when it is whole, readable by its owner alone. */
  public void backUp(Path file) {
    if (Files.exists(file)) {
      throw new StoreSettingException(file + " exists already. Choose a new name for the backup.");
    }
    try (Store store = Store.open(home)) {
      Path draft = Files.createTempFile(file.toAbsolutePath().getParent(), "backup", ".tmp");
      try (FileChannel written = FileChannel.open(draft, WRITE)) {
        store.sql().execute("vacuum into ?", draft.toString());
        written.force(true);
        Files.move(draft, file);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException | DataAccessException e) {
      throw new SyncException("Cannot write the backup %s (%s).".formatted(file, e), e);
    }
  }

  /** Copies everything or nothing, and returns the number of rows. */
  public long moveTo(StoreUrl url, SecretKey key) {
    try (Store from = Store.open(home)) {
      from.sql()
          .fetch(DEFINITION)
          .forEach(row -> key.decrypt(row.getDocument(), row.getKind() + "s." + row.getId()));
      String fingerprint = key.fingerprint();
      try (Store to = new Store(Postgres.open(url))) {
        return from.write(source -> to.write(target -> copy(source, target, url, fingerprint)));
      }
    }
  }

  private static long copy(DSLContext source, DSLContext target, StoreUrl url, String fingerprint) {
    List<Table<?>> tables =
        DEFAULT_SCHEMA.getTables().stream().filter(table -> !table.equals(SECRET_KEY)).toList();
    if (tables.stream().anyMatch(target::fetchExists)) {
      throw new StoreSettingException(
          "The store %s is in use already. Move to an empty database.".formatted(url));
    }
    target.deleteFrom(SECRET_KEY).execute();
    target.insertInto(SECRET_KEY).values(fingerprint).execute();
    return tables.stream().mapToLong(table -> copy(source, target, table)).sum();
  }

  private static <R extends Record> long copy(DSLContext from, DSLContext to, Table<R> table) {
    long rows = 0;
    try (var cursor = from.selectFrom(table).fetchLazy()) {
      while (cursor.hasNext()) {
        rows +=
            to.insertInto(table, table.fields()).valuesOfRecords(cursor.fetchNext(BATCH)).execute();
      }
    }
    return rows;
  }
}
