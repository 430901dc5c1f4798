package io.backhaul.run;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Optional;

/**
 * Thirteen base-36 digits: eight of time, and five of chance so that no other home repeats them.
 */
final class RunIds {
  private static final long EPOCH = Instant.parse("2020-01-01T00:00:00Z").toEpochMilli();
  private static final int CHANCES = 36 * 36 * 36 * 36 * 36;
  private static final SecureRandom RANDOM = new SecureRandom();

  private RunIds() {}

  /** Later than the latest so far, even if the clock has been set back. */
  static String next(Instant now, Optional<String> latest) {
    BigInteger floor =
        BigInteger.valueOf(now.toEpochMilli() - EPOCH)
            .multiply(BigInteger.valueOf(CHANCES))
            .max(new BigInteger(latest.orElse("0"), 36));
    String digits = floor.add(BigInteger.valueOf(RANDOM.nextInt(1, CHANCES))).toString(36);
    return "0".repeat(13 - digits.length()) + digits;
  }
}
