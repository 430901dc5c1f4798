package io.backhaul.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServerTimeTest {
  @ParameterizedTest
  @ValueSource(ints = {-5, 0, 5})
  void aMachineWhoseClockIsHoursOffTellsTheServersTime(int hours) {
    Clock machine = Clock.offset(Clock.systemUTC(), Duration.ofHours(hours));
    ServerTime time = new ServerTime(machine);
    Instant before = Instant.now();

    time.observe(Instant::now);

    assertThat(time.correct(machine).instant())
        .isBetween(before.minusSeconds(60), Instant.now().plusSeconds(60));
  }
}
