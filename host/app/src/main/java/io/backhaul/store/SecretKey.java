package io.backhaul.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import io.backhaul.spi.SyncException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.GeneralSecurityException;
import java.security.ProviderException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import org.jspecify.annotations.Nullable;

/**
 * Encrypts what the store holds, with AES-256-GCM. The key file is made when something is first
 * encrypted, so a lost one is reported instead of being replaced. Thread-safe.
 */
public final class SecretKey {
  public static final String VARIABLE = "BACKHAUL_SECRET_KEY";

  private static final int SHORTEST = 32;
  private static final int NONCE_BYTES = 12;
  private static final String REMEDY =
      " Restore the original key, as secret.key in the home or in BACKHAUL_SECRET_KEY. If it is lost,"
          + " apply your definitions in a new home: what has been synced is recorded in the warehouse.";

  private final Home home;
  private final Path file;
  private final Optional<String> given;
  private final SecureRandom random = new SecureRandom();
  private @Nullable String text;

  /** Uses BACKHAUL_SECRET_KEY if the environment sets it, and otherwise the home's key file. */
  public SecretKey(Home home, Map<String, String> environment) {
    this.home = home;
    file = home.path().resolve("secret.key");
    given = Optional.ofNullable(environment.get(VARIABLE)).filter(value -> !value.isBlank());
  }

  /**
   * Encrypts to Base64.
   *
   * @param label names the value, which decrypts under no other label
   */
  public String encrypt(String plain, String label) {
    byte[] nonce = new byte[NONCE_BYTES];
    random.nextBytes(nonce);
    try {
      byte[] sealed = cipher(Cipher.ENCRYPT_MODE, nonce, label).doFinal(plain.getBytes(UTF_8));
      return Base64.getEncoder()
          .encodeToString(
              ByteBuffer.allocate(NONCE_BYTES + sealed.length).put(nonce).put(sealed).array());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Throws a SyncException that says what to do if the key is missing or is another one. */
  public String decrypt(String encrypted, String label) {
    if (given.isEmpty() && Files.notExists(file)) {
      throw new SyncException(
          "The store is encrypted with the key in " + file + ", which is missing." + REMEDY);
    }
    try {
      byte[] bytes = Base64.getDecoder().decode(encrypted);
      return new String(
          cipher(Cipher.DECRYPT_MODE, bytes, label)
              .doFinal(bytes, NONCE_BYTES, bytes.length - NONCE_BYTES),
          UTF_8);
    } catch (GeneralSecurityException | ProviderException | IllegalArgumentException e) {
      throw new SyncException(
          "The key in %s cannot decrypt %s: it was saved with another key, or is damaged.%s"
              .formatted(origin(), label, REMEDY),
          e);
    }
  }

  /** A fingerprint that says nothing about the text to anyone who lacks the key. */
  public String digest(String plain) {
    return HexFormat.of().formatHex(hmac(derive("digest"), plain));
  }

  /** The variable or the file that holds the key. */
  public String origin() {
    return given.isPresent() ? VARIABLE : file.toString();
  }

  boolean given() {
    return given.isPresent();
  }

  /** Tells keys apart, and gives none away. */
  String fingerprint() {
    return HexFormat.of().formatHex(derive("fingerprint"));
  }

  private Cipher cipher(int mode, byte[] startsWithNonce, String label)
      throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(
        mode,
        new SecretKeySpec(derive("encryption"), "AES"),
        new GCMParameterSpec(128, startsWithNonce, 0, NONCE_BYTES));
    cipher.updateAAD(label.getBytes(UTF_8));
    return cipher;
  }

  private synchronized byte[] derive(String purpose) {
    if (text == null) {
      String found = given.orElseGet(this::readOrCreate).strip();
      if (found.length() < SHORTEST) {
        throw new SyncException(
            "The key in %s is shorter than %d characters. Restore it, or for a new home make one with 'openssl rand -base64 32'."
                .formatted(origin(), SHORTEST));
      }
      text = found;
    }
    return hmac(text.getBytes(UTF_8), purpose);
  }

  private String readOrCreate() {
    try {
      if (Files.notExists(file)) {
        create();
      }
      return Files.readString(file);
    } catch (IOException e) {
      throw new SyncException("Cannot use the secret key %s (%s).".formatted(file, e), e);
    }
  }

  private void create() throws IOException {
    // A file lock keeps out other processes, but fails instead of waiting within this one.
    synchronized (SecretKey.class) {
      try (FileChannel lock = FileChannel.open(home.path().resolve("secret.lock"), CREATE, WRITE)) {
        lock.lock();
        if (Files.notExists(file)) {
          byte[] key = new byte[32];
          random.nextBytes(key);
          // A temporary file is readable by its owner alone from the start.
          Path draft = Files.createTempFile(home.path(), "secret", ".tmp");
          Files.writeString(draft, Base64.getEncoder().encodeToString(key) + "\n", WRITE, SYNC);
          Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        }
      }
    }
  }

  private static byte[] hmac(byte[] key, String message) {

    return new HmacUtils(HmacAlgorithms.HMAC_SHA_256, key).hmac(message);
  }
}
