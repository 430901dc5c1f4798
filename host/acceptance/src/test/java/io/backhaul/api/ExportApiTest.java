package io.backhaul.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.backhaul.acceptance.FakeApi;
import io.backhaul.acceptance.Rig;
import io.backhaul.api.Served.Answer;
import io.backhaul.spi.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportApiTest {
  private final Served served = new Served();

  @AfterEach
  void close() throws IOException {
    served.close();
  }

  @Test
  void everyOneOfTwelveThousandFailuresIsExportedOnce() {
    String run =
        run(
            "select g as id, case when g > 12000 then 1 else 'NaN'::float8 end as score from generate_series(1, 12005) g");

    Answer answer = served.admin.get("/runs/" + run + "/export?format=json&rows=errors").is(200);

    assertThat(
            Json.parse(answer.text()).asJsonArray().stream()
                .map(row -> row.asJsonObject().getString("primary_key")))
        .hasSize(12_000)
        .doesNotHaveDuplicates();
    assertThat(answer.header("Content-Disposition"))
        .isEqualTo("attachment; filename=\"customers-%s-errors.json\"", run);
  }

  @Test
  void csvGuardsFormulasUnlessRawIsAskedFor() {
    String export = "/runs/" + run("select 1 as id, '=1+1' as note") + "/export";

    assertThat(served.admin.get(export).text()).contains("'=1+1");
    assertThat(served.admin.get(export + "?raw=true").text()).contains("=1+1").doesNotContain("'=");
    assertThat(served.admin.get(export).header("Content-Type")).startsWith("text/csv");
  }

  @Test
  void aRefusedExportIsAProblemAndNotADownload() {
    String export = "/runs/" + run("select 1 as id") + "/export";
    served
        .admin
        .put(
            "/sources/warehouse",
            served.edited("/sources/warehouse", Map.of("database", "missing")))
        .is(200);
    assertThat(served.admin.get(export).problem(503)).contains("missing");

    served.rig.clock.advance(Duration.ofDays(8));
    Answer late = served.admin.get(export);

    assertThat(late.problem(410)).contains("seven days");
    assertThat(late.header("Content-Disposition")).isEmpty();
    assertThat(served.admin.get("/audit").each("action")).doesNotContain("rows.exported");
  }

  /** The file is far larger than the sockets' buffers, so the warehouse is still sending it. */
  @ParameterizedTest
  @ValueSource(strings = {"HTTP/1.1", "HTTP/1.1\r\nConnection: close", "HTTP/1.0"})
  void aWarehouseFailureHalfwayAbortsTheTransfer(String protocol) throws IOException {
    String run = run("select g as id, repeat('x', 4000) as pad from generate_series(1, 12000) g");
    try (Socket socket =
        served.raw(
            "GET /api/v1/runs/%s/export %s\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n\r\n"
                .formatted(run, protocol, Served.ADMIN_TOKEN))) {
      InputStream in = socket.getInputStream();
      String start = new String(in.readNBytes(100_000), UTF_8);
      assertThat(start).contains(" 200 OK", "primary_key");
      assertThat(start.contains("Transfer-Encoding: chunked"))
          .isEqualTo(!protocol.equals("HTTP/1.0"));

      served.rig.db.rows(
          "select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()");

      ByteArrayOutputStream rest = new ByteArrayOutputStream();
      assertThatThrownBy(() -> in.transferTo(rest)).hasMessageContaining("reset");
      assertThat(rest.toString(UTF_8)).doesNotContain("about:blank", "\r\n0\r\n\r\n");
    }
  }

  private String run(String query) {
    served.rig.define("query: >\n  " + query + "\nprimary_key: id\n" + Rig.batchesOf(500));
    served.rig.api.behave(request -> FakeApi.Answer.OK);
    return served.admin.run().getString("id");
  }
}
