package io.backhaul.plugins.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.spi.Json;
import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Outcome;
import io.backhaul.spi.destination.Outcomes;
import io.backhaul.spi.destination.Response;
import io.backhaul.spi.destination.Target;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonValue;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class RowErrorsPropertiesTest {
  private static final Target TARGET =
      Given.target("{'batch_size':10,'upsert':{},'row_errors':{'path':'errors','key':'id'}}");

  @Provide
  Arbitrary<List<String>> paths() {
    return Arbitraries.of("a", "b", "a.b", "0", "é", "a b").list().ofMinSize(1).ofMaxSize(4);
  }

  @Property(seed = "1", tries = 200)
  void aNameFindsItsValueWhicheverOfItsDotsNest(@ForAll("paths") List<String> path) {
    JsonValue nested = JsonValue.TRUE;
    for (int at = path.size() - 1; at >= 0; at--) {
      nested = Json.object().add(path.get(at), nested).build();
    }

    assertThat(Fields.find(nested, String.join(".", path))).isEqualTo(JsonValue.TRUE);
  }

  @Property(seed = "2", tries = 200)
  void exactlyTheRowsThatAnAnswerNamesAreRejected(
      @ForAll @Size(min = 1, max = 12) List<@IntRange(max = 9) Integer> named) {
    List<Change> batch =
        IntStream.range(0, 10).mapToObj(at -> Given.insert("" + at, "{}")).toList();
    JsonArrayBuilder errors = Json.array();
    named.forEach(key -> errors.add(Json.object().add("id", key)));
    byte[] body = Json.write(Json.object().add("errors", errors).build()).getBytes(UTF_8);

    Outcomes outcomes =
        TARGET.write(
            batch,
            request -> new Response(200, Map.of(), body, false, Duration.ZERO),
            new Given.Run());

    for (int at = 0; at < batch.size(); at++) {
      assertThat(((Outcomes.Each) outcomes).outcomes().get(batch.get(at)))
          .isInstanceOf(named.contains(at) ? Outcome.Rejected.class : Outcome.Delivered.class);
    }
  }
}
