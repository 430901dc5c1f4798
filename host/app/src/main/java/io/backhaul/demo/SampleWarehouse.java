package io.backhaul.demo;

import io.backhaul.spi.SyncException;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;

/** A PostgreSQL server on loopback, behind a password. */
final class SampleWarehouse implements AutoCloseable {
  private final String password = UUID.randomUUID().toString();
  private final EmbeddedPostgres server;

  SampleWarehouse(Path folder) throws IOException {
    Path log = Files.createFile(folder.resolve("postgres.log"));
    Path passwordFile = Files.writeString(folder.resolve("password"), password);
    EmbeddedPostgres.Builder builder =
        EmbeddedPostgres.builder()
            .setDataDirectory(folder.resolve("warehouse"))
            .setRegisterShutdownHook(false)
            .setOutputRedirector(Redirect.appendTo(log.toFile()))
            // Each "locale" setting becomes an option of initdb.
            .setLocaleConfig("locale", "C")
            .setLocaleConfig("auth", "scram-sha-256")
            .setLocaleConfig("pwfile", passwordFile.toString())
            .setConnectConfig("password", password)
            .setServerConfig("listen_addresses", "127.0.0.1")
            .setServerConfig("unix_socket_directories", "");
    try {
      server = builder.start();
    } catch (IOException | RuntimeException e) {
      throw new SyncException(
          "The demo's PostgreSQL did not start: %s%n%s"
              .formatted(e.getMessage(), Files.readString(log))
              .strip(),
          e);
    }
  }

  String url() {
    return "postgresql://postgres:%s@127.0.0.1:%d/postgres".formatted(password, server.getPort());
  }

  void run(String script) throws IOException, SQLException {
    try (Connection connection = server.getPostgresDatabase().getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(Resources.text(script));
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}
