package io.backhaul.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.text.Normalizer;
import java.util.HexFormat;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.apache.commons.codec.digest.DigestUtils;

/** Makes secrets, and the forms in which the store keeps them. */
final class Hashes {
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final int ROUNDS = 600_000;

  /** Takes as long to check as a real one, and matches no password. */
  static final String NO_PASSWORD = ROUNDS + ":00:";

  private Hashes() {}

  static String random() {
    byte[] bytes = new byte[32];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  /** For random secrets, which are too long to guess however fast the hash is. */
  static String quick(String secret) {
    return DigestUtils.sha256Hex(secret);
  }

  static String ofPassword(String password) {
    return slow(password, ROUNDS, random());
  }

  static boolean matches(String password, String stored) {
    String[] parts = stored.split(":", -1);
    return same(slow(password, Integer.parseInt(parts[0]), parts[1]), stored);
  }

  /** In a time that does not tell where they differ. */
  static boolean same(String given, String expected) {
    return MessageDigest.isEqual(given.getBytes(UTF_8), expected.getBytes(UTF_8));
  }

  private static String slow(String password, int rounds, String salt) {
    // Keyboards differ in how they compose an accented letter.
    char[] letters = Normalizer.normalize(password, Normalizer.Form.NFKC).toCharArray();
    try {
      byte[] hash =
          SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
              .generateSecret(new PBEKeySpec(letters, HexFormat.of().parseHex(salt), rounds, 256))
              .getEncoded();
      return rounds + ":" + salt + ":" + HexFormat.of().formatHex(hash);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
