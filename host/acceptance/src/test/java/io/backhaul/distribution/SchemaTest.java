package io.backhaul.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.backhaul.acceptance.Rig;
import io.backhaul.definition.InvalidDefinitionException;
import io.backhaul.setup.Types;
import io.backhaul.setup.YamlSchema;
import io.backhaul.spi.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class SchemaTest {
  private static final Rig RIG = new Rig();
  private static final SchemaRegistry REGISTRY =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7);
  private static final String TEXT = Json.write(YamlSchema.of(Types.of(RIG.host().plugins())));
  private static final Schema SCHEMA = REGISTRY.getSchema(TEXT);
  private static final String FILE =
      """
      sources:
        warehouse: {type: postgres, host: 127.0.0.1, port: 5432, database: d, user: u}
      destinations:
        app: {type: http, base_url: 'http://127.0.0.1', gzip: true, timeout: 30s}
      connections:
        customers: {source: warehouse, destination: app, table: t, primary_key: id, mode: upsert,
                    schedule: {every: 1h}, target: {batch_size: 10, upsert: {method: PUT}}}
      alerts:
        team: {type: slack, url: 'http://127.0.0.1'}
      """;

  @AfterAll
  static void close() throws IOException {
    RIG.close();
  }

  @Test
  void itIsAValidSchema() {
    // The validator has this one within it.
    Schema draft =
        REGISTRY.getSchema(SchemaLocation.of(SpecificationVersion.DRAFT_7.getDialectId()));
    assertThat(draft.validate(TEXT, InputFormat.JSON)).isEmpty();
  }

  @SuppressWarnings("StreamResourceLeak") // JUnit closes it.
  static Stream<Path> examples() throws IOException {
    return Files.list(Rig.DISTRIBUTION.resolve("examples"));
  }

  @ParameterizedTest
  @MethodSource("examples")
  void eachExamplePasses(Path example) throws IOException {
    assertThat(SCHEMA.validate(Files.readString(example), InputFormat.YAML)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          5432 | "${NUMBER}"
          5432 | "5432"
          batch_size: 10 | batch_size: "${NUMBER}"
          gzip: true | gzip: "${FLAG}"
          gzip: true | gzip: "Yes"
          gzip: true | gzip: null
          30s | "${NUMBER}s"
          type: http | type: HTTP
          type: http | type: "${TYPE}"
          method: PUT | method: put
          {every: 1h} | manual
          primary_key: id | primary_key: [a, b]
          database: d | database: 7
          alerts: | x-notes:
          """)
  void aSpellingThatApplyTakesPasses(String usual, String other) throws IOException {
    String yaml = changed(usual, other);
    apply(yaml);
    assertThat(SCHEMA.validate(yaml, InputFormat.YAML)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          5432 | 70000
          5432 | many
          database: | databse:
          type: http | type: htp
          type: http, | ''
          base_url: | check_path:
          gzip: true | gzip: maybe
          30s | 30
          customers: | Customers:
          primary_key: id, | ''
          mode: upsert | mode: merge
          {every: 1h} | hourly
          batch_size: 10 | batch_size: 0
          method: PUT | verb: PUT
          type: slack | type: pigeon
          alerts: | alert:
          """)
  void aMistakeThatApplyRefusesFails(String right, String wrong) {
    String yaml = changed(right, wrong);
    assertThatThrownBy(() -> apply(yaml)).isInstanceOf(InvalidDefinitionException.class);
    assertThat(SCHEMA.validate(yaml, InputFormat.YAML)).isNotEmpty();
  }

  private static String changed(String from, String to) {
    assertThat(FILE).containsOnlyOnce(from);
    return FILE.replace(from, to);
  }

  private static void apply(String yaml) throws IOException {
    Path file = Files.writeString(RIG.folder.resolve("file.yaml"), yaml);
    RIG.host().definitions().apply(file, Map.of("NUMBER", "5", "FLAG", "true", "TYPE", "http"));
  }
}
