package io.backhaul.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadRequestsTest {
  private static final Served SERVED = new Served().withCustomers(1);

  @AfterAll
  static void close() throws IOException {
    SERVED.close();
  }

  @ParameterizedTest
  @CsvSource({
    "400, GET /api/v1/runs/%zz",
    "400, GET /api/v1/runs/%00",
    "400, GET /api/v1/runs/%ff",
    "400, GET /api/v1/runs/%",
    "400, GET /api/v1/runs/%u0041",
    "400, GET /../etc",
    "400, GET /api/v1/runs?cursor=%",
    "400, GET /api/v1/runs?cursor=%00",
    "400, GET /api/v1/runs?cursor=%ff",
    "400, GET /api/v1/runs?limit=0",
    "400, GET /api/v1/runs?limit=99999999999999999999",
    "400, GET /api/v1/runs?limit=1&limit=2",
    "400, GET /api/v1/runs?status=done",
    "400, GET /api/v1/audit?cursor=x",
    "400, GET /a b c",
    "404, GET /api/v1/nothing",
    "404, BREW /health",
    "400, GET /docs/..%2fdocs.html",
    "405, TRACE /health",
    "405, DELETE /api/v1/runs"
  })
  void aBadRequestLineGetsAProblem(int status, String line) throws IOException {
    assertProblem(status, line, "", "");
  }

  @Test
  void anOversizedOrBrokenRequestGetsAProblem() throws IOException {
    String put = "PUT /api/v1/sources/a";
    assertProblem(414, "GET /" + "a".repeat(20_000), "", "");
    assertProblem(431, put, "X-Pad: " + "a".repeat(20_000) + "\r\n", "");
    assertProblem(413, put, "Content-Length: 9000000000\r\n", " ".repeat(Input.MOST_BYTES + 1));
    assertProblem(400, put, "Content-Length: -1\r\n", "");
    assertProblem(400, put, "Transfer-Encoding: chunked\r\n", "zz\r\n");
    assertProblem(
        400,
        "POST /api/v1/connections/customers/runs",
        "Idempotency-Key: " + "k".repeat(256) + "\r\n",
        "");
  }

  @Test
  void aStrangeCookieIsNoSession() {
    for (String cookie :
        List.of(
            "backhaul_session=\"", "backhaul_session", "a b=;;=; $x=1", "backhaul_session=%00")) {
      SERVED.anyone.with("Cookie", cookie).get("/me").problem(401);
    }
  }

  @Test
  void aDeepOrAbsurdDefinitionIsRefused() {
    SERVED.admin.put("/sources/a", "{'a':".repeat(200) + "1" + "}".repeat(200)).problem(422);
    SERVED.admin.put("/sources/a", "{'type': 'postgres', 'port': 1e999999999999}").problem(422);
    SERVED.admin.put("/sources/a%20b", "{}").problem(422);
  }

  private static void assertProblem(int status, String line, String headers, String body)
      throws IOException {
    try (Socket socket =
        SERVED.raw(
            "%s HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nAuthorization: Bearer %s\r\n%s\r\n%s"
                .formatted(line, Served.ADMIN_TOKEN, headers, body))) {
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .startsWith("HTTP/1.1 " + status)
          .contains("application/problem+json", "nosniff", "\"status\":" + status);
    }
  }
}
