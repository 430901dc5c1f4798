package io.backhaul.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.definition.Kind;
import io.backhaul.definition.Saved;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ExamplesTest {
  private static final Map<String, String> ENVIRONMENT =
      Map.of(
          "WAREHOUSE_URL", "postgres://backhaul@db.example.com/analytics",
          "PGPASSWORD", "secret",
          "APP_TOKEN", "secret",
          "SUPPORT_CLIENT_SECRET", "secret",
          "HUBSPOT_KEY", "secret",
          "SF_CONSUMER_KEY", "key",
          "SF_CONSUMER_SECRET", "secret",
          "WRITE_KEY", "secret");

  @SuppressWarnings("StreamResourceLeak") // JUnit closes it.
  static Stream<Path> examples() throws IOException {
    return Files.list(Rig.DISTRIBUTION.resolve("examples"));
  }

  @ParameterizedTest
  @MethodSource("examples")
  void eachExampleDefinesAWholePipeline(Path example) throws IOException {
    try (Rig rig = new Rig()) {
      assertThat(rig.host().definitions().apply(example, ENVIRONMENT))
          .extracting(Saved::kind)
          .containsExactlyInAnyOrder(Kind.SOURCE, Kind.DESTINATION, Kind.CONNECTION);
    }
  }
}
