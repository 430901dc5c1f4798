package io.backhaul.plugins.crm;

import io.backhaul.spi.destination.Http;
import java.time.Duration;
import java.util.concurrent.locks.Lock;

/** For locks that are held as long as a job takes. The host takes a silent wait for a hang. */
public final class Locks {
  private static final Duration TURN = Duration.ofMillis(20);

  private Locks() {}

  public static void take(Lock lock, Http http) {
    while (!lock.tryLock()) {
      http.pause(TURN);
    }
  }
}
