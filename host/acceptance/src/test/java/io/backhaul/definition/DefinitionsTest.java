package io.backhaul.definition;

import static io.backhaul.definition.Saved.Effect.CREATED;
import static io.backhaul.definition.Saved.Effect.UNCHANGED;
import static io.backhaul.definition.Saved.Effect.UPDATED;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.tuple;

import io.backhaul.definition.ConnectionDefinition.Cursor;
import io.backhaul.definition.ConnectionDefinition.DeleteGuard;
import io.backhaul.definition.ConnectionDefinition.Retention;
import io.backhaul.definition.ConnectionDefinition.Tolerance;
import io.backhaul.definition.DestinationDefinition.Limits;
import io.backhaul.host.Host;
import io.backhaul.spi.Json;
import io.backhaul.spi.Secret;
import io.backhaul.spi.source.Model;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class DefinitionsTest {
  @TempDir Path home;
  private Host host;
  private Definitions definitions;

  @BeforeEach
  void open() {
    host = Sample.host(home, Sample.BUNDLED);
    definitions = host.definitions();
  }

  @AfterEach
  void close() {
    host.close();
  }

  private List<Saved.Effect> apply(String yaml) {
    return Sample.apply(host, yaml).stream().map(Saved::effect).toList();
  }

  private Pipeline pipeline(String yaml) {
    apply(yaml);
    return definitions.pipeline("customers");
  }

  private List<Problem> refused(String yaml) {
    return catchThrowableOfType(InvalidDefinitionException.class, () -> apply(yaml)).problems();
  }

  @Test
  void applyReportsWhatItDidAndRemovesNothing() {
    assertThat(apply(Sample.YAML)).containsExactly(CREATED, CREATED, CREATED);
    assertThat(apply(Sample.withDestination("timeout: 5s")))
        .containsExactly(UNCHANGED, UPDATED, UNCHANGED);
    assertThat(
            apply(
                Sample.YAML
                    .substring(Sample.YAML.indexOf("connections"))
                    .replace("customers:", "leads:")))
        .containsExactly(CREATED);
    assertThat(definitions.ids(Kind.CONNECTION)).containsExactly("customers", "leads");
  }

  @Test
  void keysThatAreLeftOutTakeSafeDefaults() {
    Pipeline pipeline = pipeline(Sample.YAML);

    assertThat(pipeline.connection())
        .isEqualTo(
            new ConnectionDefinition(
                "customers",
                true,
                pipeline.connection().digest(),
                new Model.Table("public.customers"),
                List.of("id"),
                Mode.UPSERT,
                List.of(),
                List.of(new Secret("hunter2-target")),
                true,
                new Tolerance(BigDecimal.ZERO, false),
                new DeleteGuard(true, 25, 100, 50, 10),
                Optional.empty(),
                new Retention(true, 30, true, 5, true, 30)));
    assertThat(pipeline.destination().limits())
        .isEqualTo(
            new Limits(
                8,
                Optional.empty(),
                Duration.ofSeconds(30),
                5,
                Duration.ofMillis(500),
                Duration.ofMinutes(5)));
    assertThat(pipeline.source().secrets()).containsExactly(new Secret("hunter2-pg"));
    assertThat(pipeline.destination().secrets()).containsExactly(new Secret("hunter2-app"));
  }

  @Test
  void aConnectionsKeysReachItsRecord() {
    ConnectionDefinition connection =
        pipeline(
                Sample.withConnection(
                    """
                    mode: Insert
                    mapping: {traits.year: 2024, rate: {value: 0.00000001}}
                    max_rejected: 0.5%
                    delete_guard: {percent: 80}
                    cursor: {column: updated_at}
                    """))
            .connection();

    assertThat(connection.mode()).isEqualTo(Mode.INSERT);
    assertThat(connection.mapping())
        .map(Object::toString)
        .containsExactly(
            "FromColumn[path=[traits, year], column=2024, skipNulls=false]",
            "Constant[path=[rate], value=0.00000001]");
    assertThat(connection.maxRejected()).isEqualTo(new Tolerance(new BigDecimal("0.5"), true));
    assertThat(connection.deleteGuard().smallPercent()).isEqualTo(80);
    assertThat(connection.cursor())
        .contains(new Cursor("updated_at", Duration.ofMinutes(10), Duration.ofHours(24)));
  }

  @Test
  void aDestinationsKeysReachItsRecord() throws Exception {
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init((KeyStore) null);
    byte[] der =
        ((X509TrustManager) trust.getTrustManagers()[0]).getAcceptedIssuers()[0].getEncoded();
    String pem =
        "-----BEGIN CERTIFICATE-----\n"
            + Base64.getEncoder().encodeToString(der)
            + "\n-----END CERTIFICATE-----\n";

    DestinationDefinition destination =
        pipeline(Sample.withDestination("rate_limit: 600/m\nca_certificate: |\n" + pem.indent(2)))
            .destination();

    assertThat(destination.limits().requestInterval()).contains(Duration.ofMillis(100));
    assertThat(destination.caCertificate()).contains(pem);
  }

  static Stream<Arguments> mistakes() {
    String wide =
        IntStream.rangeClosed(0, 1000)
            .mapToObj(i -> "f" + i + ": c")
            .collect(Collectors.joining(", "));
    String noUpsert = Sample.YAML.replace("upsert:", "update:");
    return Stream.of(
        Arguments.of(Sample.withConnection("query: select 1"), "query: Expected either"),
        Arguments.of(Sample.YAML.replace("table: public.customers", ""), "'query' is required"),
        Arguments.of(Sample.YAML.replace("key: id", "key: [id, id]"), "each of them once"),
        Arguments.of(
            Sample.YAML.replace("key: id", "key: []"), "primary_key: This key is required"),
        Arguments.of(Sample.YAML.replace("customers:", "Customers:"), "lower-case letters"),
        Arguments.of(Sample.YAML.replace("source: warehouse", "source: warehose"), "'warehouse'?"),
        Arguments.of(Sample.YAML.replace("destination: app", "destination: ap"), "mean 'app'?"),
        Arguments.of(
            Sample.YAML.replace("type: http", "type: rest"), "Loaded types: http, hubspot"),
        Arguments.of(Sample.YAML + "conections: {}", "Did you mean 'connections'?"),
        Arguments.of(Sample.withConnection("schedule: {every: 0s}"), "an interval from 1s"),
        Arguments.of(Sample.withConnection("mode: mirror"), "It supports: upsert, insert, all."),
        Arguments.of(noUpsert + "    mode: insert", "It supports: upsert, all."),
        Arguments.of(
            Sample.withConnection("mode: all\ncursor: {column: c}"), "cannot have a cursor"),
        Arguments.of(Sample.withConnection("failures: {days: 6}"), "whole number from 7"),
        Arguments.of(Sample.withConnection("max_rejected: 101%"), "a percentage up to 100"),
        Arguments.of(Sample.withConnection("mapping: {a.b.c: x, a: y}"), "'a' is mapped too"),
        Arguments.of(Sample.withConnection("mapping: {a..b: x}"), "both sides of each dot"),
        Arguments.of(Sample.withConnection("mapping: {a: {b: x}}"), "join their names with dots"),
        Arguments.of(Sample.withConnection("mapping: {}"), "Leave the key out"),
        Arguments.of(Sample.withConnection("mapping: {" + wide + "}"), "at most 1,000 fields"),
        Arguments.of(
            Sample.withConnection("mapping: {a: x}").replace("/customers", "'/{{ row.b }}'"),
            ":20: connections.customers.target.upsert.path"),
        Arguments.of(Sample.withDestination("rate_limit: 100"), "such as 100/s"),
        Arguments.of(Sample.withDestination("timeout: 0s"), "above zero"),
        Arguments.of(Sample.withDestination("ca_certificate: ca.pem"), "lines of a PEM file"),
        Arguments.of(
            Sample.withDestination("ca_certificate: A PRIVATE KEY"), "holds a private key"),
        Arguments.of("# nothing yet", "Expected one or more of the sections"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("mistakes")
  void oneMistakeGivesOneMessageAndSavesNothing(String yaml, String expected) {
    assertThat(refused(yaml)).singleElement().asString().contains(expected);
    assertThat(definitions.yaml()).isEqualTo("{}\n");
  }

  @Test
  void theMistakesOfHostAndPluginsAreListedTogether() {
    String yaml =
        Sample.withConnection("mode: miror")
            .replace("PGPASSWORD", "UNSET")
            .replace("https://", "ftp://")
            .replace("upsert:", "upsret:");

    assertThat(refused(yaml))
        .extracting(it -> it.line().getAsInt(), Problem::key)
        .containsExactly(
            tuple(7, "sources.warehouse.password"),
            tuple(11, "destinations.app.base_url"),
            tuple(20, "connections.customers.target.upsret"),
            tuple(21, "connections.customers.mode"));
  }

  @Test
  void whatGetPrintsHoldsNoSecretAndAppliesUnchanged() {
    apply(
        Sample.withConnection(
            "mapping: {a: {value: '$${HOME}'}, b: {value: [1.50, '007', null]}}"));

    assertThat(definitions.yaml()).doesNotContain("hunter2").contains("$${HOME}");
    assertThat(apply(definitions.yaml())).containsExactly(UNCHANGED, UNCHANGED, UNCHANGED);
    assertThat(apply(definitions.yaml("app"))).containsExactly(UNCHANGED);
    for (Kind kind : List.of(Kind.SOURCE, Kind.DESTINATION, Kind.CONNECTION)) {
      String id = definitions.ids(kind).get(0);
      JsonObject masked = definitions.get(kind, id);
      assertThat(definitions.list(kind)).containsOnlyKeys(id).containsEntry(id, masked);
      assertThat(definitions.put(kind, id, masked).effect()).isEqualTo(UNCHANGED);
    }
  }

  @Test
  void aMaskedSecretDoesNotFollowANewAddress() {
    apply(Sample.YAML);
    apply(
        "x-web: &web {type: http}\ndestinations: {other: {<<: *web, base_url: 'https://other.invalid'}}");
    String moved =
        definitions
            .yaml()
            .replace("warehouse.invalid", "other.invalid")
            .replace("app.invalid", "other.invalid")
            .replace("destination: app", "destination: other");

    assertThat(refused(moved))
        .allMatch(it -> it.message().endsWith("Give the secret again."))
        .extracting(Problem::key)
        .containsExactly(
            "sources.warehouse.password",
            "destinations.app.auth.token",
            "connections.customers.target.upsert.headers.X-Api-Key");
  }

  @Test
  void putExpandsNothing() {
    String json = "{'type':'postgres','host':'h','database':'d','user':'u','password':'${HOME}'}";

    definitions.put(Kind.SOURCE, "w", Json.parse(json.replace('\'', '"')).asJsonObject());

    assertThat(definitions.source("w").secrets()).containsExactly(new Secret("${HOME}"));
  }

  @Test
  void noFileOfTheStoreHoldsASecret() throws IOException {
    apply(Sample.YAML);

    try (Stream<Path> files = Files.list(home)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, ISO_8859_1)).doesNotContain("hunter2");
      }
    }
  }

  @Test
  void aConnectionsDigestIsTheSameInEveryHomeAndIgnoresSecretsAndPausing(@TempDir Path other) {
    Pipeline first = pipeline(Sample.YAML);

    try (Host second = Sample.host(other, Sample.BUNDLED)) {
      Sample.apply(second, Sample.withConnection("enabled: false").replace("hunter2", "other"));
      Pipeline same = second.definitions().pipeline("customers");
      assertThat(same.connection().digest()).isEqualTo(first.connection().digest());
      assertThat(same.destination().digest()).isNotEqualTo(first.destination().digest());
    }
    Pipeline edited =
        pipeline(Sample.withConnection("mode: all").replace("APP_TOKEN", "PGPASSWORD"));
    assertThat(edited.connection().digest()).isNotEqualTo(first.connection().digest());
    assertThat(edited.destination().digest()).isNotEqualTo(first.destination().digest());
  }

  @Test
  void whatAConnectionUsesCanBeDeletedOnlyAfterIt() {
    apply(Sample.YAML);

    assertThatThrownBy(() -> definitions.delete(Kind.DESTINATION, "app"))
        .isInstanceOf(InvalidDefinitionException.class)
        .hasMessageContaining("These connections use it: customers.");
    assertThatThrownBy(() -> definitions.delete(Kind.CONNECTION, "custmers"))
        .isInstanceOf(UnknownDefinitionException.class)
        .hasMessage("There is no connection 'custmers'. Did you mean 'customers'?");
    definitions.delete(Kind.CONNECTION, "customers");
    definitions.delete(Kind.DESTINATION, "app");

    assertThat(definitions.yaml()).startsWith("sources:").doesNotContain("app", "customers");
  }
}
