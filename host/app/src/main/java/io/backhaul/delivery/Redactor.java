package io.backhaul.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.spi.Json;
import io.backhaul.spi.Secret;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Clears text of secrets, in the forms in which a destination might echo them. Thread-safe. */
public final class Redactor {
  /** The most of an error that is kept. */
  static final int MAX_REASON = 8_000;

  /** Masking anything shorter would garble the text and hide nothing. */
  private static final int SHORTEST = 4;

  private volatile List<String> forms = List.of();

  public synchronized Redactor add(Collection<Secret> secrets) {
    Set<String> all = new HashSet<>(forms);
    for (Secret secret : secrets) {
      addForms(all, secret.reveal());
      // A header's value may be echoed without its scheme.
      String bare = secret.reveal().replaceFirst("(?i)^(basic|bearer|token) +", "");
      addForms(all, bare);
      // One with placeholders is never sent as it is written.
      Arrays.stream(bare.split("\\{\\{[^{}]*}}", -1)).forEach(part -> addForms(all, part));
    }
    forms = all.stream().sorted(Comparator.comparing(String::length).reversed()).toList();
    return this;
  }

  public String mask(String text) {
    String masked = text;
    for (String form : forms) {
      masked = masked.replace(form, Secret.MASK);
    }
    return masked;
  }

  /** Masked, short enough to keep, and fit for any database's text column. */
  public String reason(String text) {
    String masked = mask(text);
    if (masked.length() > MAX_REASON) {
      masked = masked.substring(0, MAX_REASON) + "… [cut after 8,000 characters]";
    }
    // Encoding replaces half a surrogate pair.
    return new String(masked.replace('\0', '\uFFFD').getBytes(UTF_8), UTF_8);
  }

  private static void addForms(Set<String> forms, String secret) {
    if (secret.length() < SHORTEST) {
      return;
    }
    String quoted = Json.write(Json.PROVIDER.createValue(secret));
    String escaped = quoted.substring(1, quoted.length() - 1);
    String encoded = URLEncoder.encode(secret, UTF_8);
    forms.addAll(
        List.of(
            secret,
            escaped,
            escaped.replace("/", "\\/"),
            escaped.replace("=", "\\u003d"),
            encoded,
            encoded.replace("+", "%20"),
            Base64.getEncoder().withoutPadding().encodeToString(secret.getBytes(UTF_8))));
  }
}
