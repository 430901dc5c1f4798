package io.backhaul.plugins.crm.salesforce;

import static org.assertj.core.api.Assertions.assertThatCode;

import io.backhaul.fakes.salesforce.FakeSalesforce;
import io.backhaul.spi.Json;
import io.backhaul.spi.Mistakes;
import io.backhaul.spi.Settings;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class SignInTest {
  @Provide
  Arbitrary<String> breaks() {
    return Arbitraries.of("\n", "\r\n", "\\n", "\\r", " ", "\t")
        .list()
        .ofMaxSize(3)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "1", tries = 50)
  void aKeyIsReadHoweverItsLinesAreBroken(@ForAll("breaks") String lineBreak) {
    String key = FakeSalesforce.privateKey().replaceAll("\\R", "\n").replace("\n", lineBreak);
    var auth =
        Json.object()
            .add("type", "jwt")
            .add("client_id", "app")
            .add("username", "sync")
            .add("private_key", key);
    Settings settings =
        new Settings(List.of(SignIn.SETTING), Json.object().add("auth", auth).build());
    Mistakes mistakes = new Mistakes();

    var unused = new SignIn("http://127.0.0.1", settings.group("auth"), mistakes);

    assertThatCode(mistakes::throwIfAny).doesNotThrowAnyException();
  }
}
