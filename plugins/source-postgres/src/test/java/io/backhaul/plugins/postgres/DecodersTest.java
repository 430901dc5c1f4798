package io.backhaul.plugins.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.spi.source.Session;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

/** The binary decoders against the text that the server makes of the same value. */
class DecodersTest {
  private static Warehouse warehouse;
  private static Session session;

  @BeforeContainer
  static void open() throws SQLException {
    warehouse = new Warehouse();
    session = warehouse.source.open();
  }

  @AfterContainer
  static void close() {
    session.close();
    warehouse.close();
  }

  @Property(tries = 200, seed = "1")
  void numericKeepsTheServersDigits(
      @ForAll BigInteger digits, @ForAll @IntRange(min = -40, max = 60) int scale)
      throws SQLException {
    BigDecimal number = new BigDecimal(digits.pow(3), scale);

    Warehouse.Arrival arrival = arrival("cast('" + number + "' as numeric)");

    assertThat(arrival.json()).isEqualTo(arrival.key()).isEqualTo(number.toPlainString());
  }

  @Property(tries = 200, seed = "2")
  void timesMatchTheServersText(
      @ForAll @IntRange(min = -2_451_000, max = 4_000_000) int days,
      @ForAll @LongRange(max = 86_399_999_999L) long micros)
      throws SQLException {
    String moment = "(date '2000-01-01' + %s + interval '%s microseconds')".formatted(days, micros);
    for (String type : List.of("timestamp", "timestamptz", "date", "time")) {
      Warehouse.Arrival arrival = arrival(moment + "::" + type);

      assertThat(arrival.json()).isEqualTo('"' + arrival.key() + '"');
    }
  }

  @Property(tries = 100, seed = "3")
  void bytesAreBase64OnOneLine(@ForAll @Size(max = 200) byte[] bytes) throws SQLException {
    String base64 = Base64.getEncoder().encodeToString(bytes);

    Warehouse.Arrival arrival = arrival("decode('" + base64 + "', 'base64')");

    assertThat(arrival.key()).isEqualTo(base64);
    assertThat(arrival.json()).isEqualTo('"' + base64 + '"');
  }

  private static Warehouse.Arrival arrival(String expression) throws SQLException {
    return warehouse.arrivals(session, "select " + expression + " v").get(0);
  }
}
