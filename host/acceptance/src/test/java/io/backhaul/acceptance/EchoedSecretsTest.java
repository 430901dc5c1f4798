package io.backhaul.acceptance;

import static io.backhaul.acceptance.Faults.ONE_BY_ONE;
import static io.backhaul.acceptance.Rig.TABLE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.FakeApi.Answer;
import io.backhaul.run.Exchanges;
import io.backhaul.spi.Secret;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class EchoedSecretsTest {
  private static final String SECRET = "Zk3~rQ9/vX7+mW2?hT5>>>pL8*sN4=";
  private static final String ISSUED = "eyJhbGciOi.J9issuedByTheService/4Qx+Z";

  private final Rig rig = new Rig().withCustomers(3);

  @AfterEach
  void close() throws IOException {
    rig.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "auth: {type: bearer, token: 'SECRET'}",
        "auth: {type: basic, username: ada, password: 'SECRET'}",
        "auth: {type: header, name: X-Signed, value: 'SECRET'}",
        "headers: {X-Api-Key: 'SECRET'}",
        "auth: {type: oauth2, token_url: 'URL/token', client_id: me, client_secret: 'SECRET'}"
      })
  void aSecretThatTheDestinationEchoesIsKeptNowhere(String settings) throws IOException {
    rig.define(
        settings.replace("SECRET", SECRET).replace("URL", rig.api.url())
            + "\nconcurrency: 1\nmax_attempts: 1",
        TABLE + ONE_BY_ONE);
    Set<String> secrets = ConcurrentHashMap.newKeySet();
    secrets.add(SECRET);
    List<Integer> statuses = List.of(400, 503, 401);
    rig.api.behave(
        request -> {
          if (request.path().equals("/token")) {
            return Answer.of(200, "{\"access_token\": \"" + ISSUED + "\"}");
          }
          Optional.ofNullable(request.headers().getFirst("Authorization"))
              .ifPresent(header -> secrets.add(header.substring(header.indexOf(' ') + 1)));
          int row = Integer.parseInt(request.ids().get(0));
          return Answer.of(statuses.get(row - 1), echo(secrets));
        });

    Rig.Output run = rig.cli("run", Rig.ID, "--json");

    String id = run.lastLine().getString("id");
    List<String> places =
        new ArrayList<>(
            List.of(
                run.toString(),
                rig.cli("runs", "--json").out(),
                new Exchanges(rig.host().store(), rig.clock, id).carrying(0).toString(),
                rig.cli("export", id).out(),
                rig.cli("export", id, "--format", "json").out(),
                rig.db.rows("select * from _backhaul.sync_log").toString(),
                rig.db.rows("select * from _backhaul.rej_customers").toString()));
    assertThat(places).allSatisfy(text -> assertThat(text).contains("You sent ", Secret.MASK));
    try (Stream<Path> files = Files.walk(rig.home())) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        places.add(Files.readString(file, ISO_8859_1));
      }
    }
    assertThat(secrets.stream().flatMap(EchoedSecretsTest::forms))
        .filteredOn(form -> places.stream().anyMatch(text -> text.contains(core(form))))
        .isEmpty();
  }

  private static String echo(Set<String> secrets) {
    return "You sent "
        + secrets.stream().flatMap(EchoedSecretsTest::forms).collect(Collectors.joining(" and "));
  }

  private static Stream<String> forms(String secret) {
    String encoded = URLEncoder.encode(secret, UTF_8);
    Stream<String> base64 =
        Stream.of("", "a", "ab")
            .map(before -> (before + secret + "z").getBytes(UTF_8))
            .flatMap(
                bytes ->
                    Stream.of(Base64.getEncoder(), Base64.getUrlEncoder())
                        .map(encoder -> encoder.encodeToString(bytes)));
    return Stream.concat(
        Stream.of(
            secret,
            secret.replace("/", "\\/"),
            secret.replace(">", "\\u003e").replace("+", "\\u002B"),
            encoded,
            encoded.replace("%7E", "~").replace("*", "%2A"),
            encoded.replace("%2F", "/"),
            encoded.replace("%2F", "%2f").replace("%2B", "%2b")),
        base64);
  }

  /** The ends of Base64 depend on what surrounds the secret, and may stay. */
  private static String core(String form) {
    return form.substring(4, form.length() - 6);
  }
}
