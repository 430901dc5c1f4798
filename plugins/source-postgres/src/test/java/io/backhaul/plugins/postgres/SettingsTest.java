package io.backhaul.plugins.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.backhaul.spi.InvalidSettingsException;
import io.backhaul.spi.source.Session;
import io.backhaul.spi.source.Source;
import io.backhaul.testkit.TestDatabase;
import java.net.URLEncoder;
import java.sql.SQLException;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  @Property(seed = "1")
  void everyPartOfAUrlSurvivesPercentEncoding(
      @ForAll("parts") String user,
      @ForAll("parts") String password,
      @ForAll("parts") String database) {
    Map<String, String> expected =
        Map.of(
            "host", "[::1]", "port", "6", "user", user, "password", password, "database", database);

    assertThat(
            ConnectionUrl.parse(
                "postgres://%s:%s@[::1]:6/%s"
                    .formatted(encode(user), encode(password), encode(database))))
        .isEqualTo(expected);
    assertThat(
            ConnectionUrl.parse(
                "jdbc:postgresql://[::1]:6/%s?user=%s&password=%s"
                    .formatted(encode(database), encode(user), encode(password))))
        .isEqualTo(expected);
  }

  @Property(seed = "2")
  void aPasswordThatWasNotEncodedIsNeverShown(@ForAll("parts") String noise) {
    String url = "postgres://me:hunter" + noise + "hunter@db/analytics";
    String shown;
    try {
      Login login = ((PostgresSource) Warehouse.configure(Map.of("url", url))).login();
      shown = login.server() + login.database() + login.user();
    } catch (InvalidSettingsException refused) {
      shown = refused.getMessage();
    }

    assertThat(shown).doesNotContain("hunter");
  }

  @Provide
  Arbitrary<String> parts() {
    return Arbitraries.strings().withChars("a1:/?#@%&=+ é[").ofMinLength(1).ofMaxLength(8);
  }

  @Test
  void aPlusIsASpaceOnlyInAJdbcUrl() {
    assertThat(ConnectionUrl.parse("postgresql://db/a+b")).containsEntry("database", "a+b");
    assertThat(ConnectionUrl.parse("jdbc:postgresql://db/a+b")).containsEntry("database", "a b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mysql://db/a | url: expected postgres://
          postgres://me@db/a?socketFactory=x | url: the parameter socketFactory is not supported
          jdbc:postgresql://db/a?loggerFile=x | url: the parameter loggerFile is not supported
          postgres://me@db/a?sslfactory=x | url: the parameter sslfactory is not supported
          postgres://me@db%2Fa%3FsocketFactory=x/a | url: expected a host name
          postgres://me@db:99999/a | url: expected a port from 1 to 65535
          postgres://me@one,two/a | url: expected one host
          postgres://me@db/a?sslmode=yes | url: expected an sslmode of
          postgres://me@db/a?ssl=true&sslmode=disable | other settings ask for TLS
          postgres://me@db/a?user=you | two different values for user
          postgres://me@db/a?sslmode=verify-ca | ssl_root_cert: must name a file
          postgres://db/a | user: is required
          """)
  void aBadUrlIsRefused(String url, String message) {
    assertThatThrownBy(() -> Warehouse.configure(Map.of("url", url)))
        .isInstanceOf(InvalidSettingsException.class)
        .hasMessageContaining(message);
  }

  @Test
  void everyMistakeIsListedAtOnce() {
    Map<String, ?> values =
        Map.of(
            "url", "postgres://me:one@db:5432/a",
            "password", "two",
            "port", 5433,
            "state_schema", "order",
            "work_mem", "1'; select",
            "ssl_cert", "client.crt");

    assertThat(
            catchThrowableOfType(InvalidSettingsException.class, () -> Warehouse.configure(values))
                .mistakes())
        .extracting(InvalidSettingsException.Mistake::key)
        .containsExactlyInAnyOrder("password", "port", "state_schema", "work_mem", "ssl_key");
  }

  @Test
  void aUrlAndSeparateSettingsConnectTogether() throws SQLException {
    try (TestDatabase database = new TestDatabase()) {
      String url =
          "postgresql://127.0.0.1:%s/%s?sslmode=disable&application_name=mine"
              .formatted(database.port(), database.name());
      Source source =
          Warehouse.configure(
              Map.of(
                  "url", url, "user", " postgres ", "state_schema", "State", "work_mem", "1 gb"));

      try (Session session = source.open()) {
        assertThat(Warehouse.texts(session, "show application_name")).containsExactly("mine");
        assertThat(Warehouse.texts(session, "show work_mem")).containsExactly("1GB");
      }
      assertThat(source.stateSchema()).isEqualTo("state");
    }
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
