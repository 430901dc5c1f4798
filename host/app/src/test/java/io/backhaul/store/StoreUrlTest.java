package io.backhaul.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.net.URLEncoder;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;

class StoreUrlTest {
  @Property(tries = 200, seed = "1")
  void bothFormsCarryAnyEncodedPasswordApartFromTheAddress(
      @ForAll @Chars({'a', '@', ':', '/', '?', '&', '%', '+', ' ', '#', 'é'}) String password) {
    String encoded = URLEncoder.encode(password, UTF_8).replace("+", "%20");
    for (String form :
        List.of(
            " postgres://ada:%s@db:5432/store?sslmode=require\n",
            "jdbc:postgresql://db:5432/store?user=ada&password=%s&sslmode=require")) {
      StoreUrl url = StoreUrl.parse(form.formatted(encoded));

      assertThat(url.jdbc()).isEqualTo("jdbc:postgresql://db:5432/store");
      assertThat(url.properties())
          .containsOnly(
              entry("user", "ada"), entry("password", password), entry("sslmode", "require"));
    }
  }

  @Property(tries = 1_000, seed = "2")
  void aPasswordThatIsNotEncodedIsRefusedOrKeptOutOfTheAddress(
      @ForAll @Chars({'Z', '1', '@', ':', '/', '?', '%', '+'}) @StringLength(max = 6) String raw) {
    try {
      assertThat(StoreUrl.parse("postgres://ada:" + raw + "Z@db/store"))
          .hasToString("postgres://db/store");
    } catch (StoreSettingException e) {
      assertThat(e.getMessage()).doesNotContain("Z");
    }
  }
}
