package io.backhaul.fakes.hubspot;

import io.backhaul.spi.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;

/** Who may call, and how often. */
final class Gate {
  int burst = 1_000_000;
  Duration window = Duration.ofSeconds(10);
  long daily = 1_000_000;
  long usedToday;
  Duration tokenLifetime = Duration.ofMinutes(30);
  boolean refusesRefresh;
  int throttled;

  final Map<String, Instant> tokens = new HashMap<>();
  private final Deque<Long> recent = new ArrayDeque<>();

  Reply token(Map<String, String> form) {
    if (refusesRefresh
        || !"refresh_token".equals(form.get("grant_type"))
        || !isApp(form, "refresh_token")) {
      return new Reply(
          400,
          Json.object()
              .add("status", "BAD_REFRESH_TOKEN")
              .add("error", "invalid_grant")
              .add("error_description", "missing or unknown refresh token")
              .build());
    }
    String token = "access-" + UUID.randomUUID();
    tokens.put(token, Instant.now().plus(tokenLifetime));
    return Reply.ok(
        Json.object()
            .add("token_type", "bearer")
            .add("access_token", token)
            .add("refresh_token", HubSpotAccount.REFRESH_TOKEN)
            .add("expires_in", tokenLifetime.toSeconds()));
  }

  static boolean isApp(Map<String, String> form, String tokenField) {
    return HubSpotAccount.CLIENT_ID.equals(form.get("client_id"))
        && HubSpotAccount.CLIENT_SECRET.equals(form.get("client_secret"))
        && HubSpotAccount.REFRESH_TOKEN.equals(form.get(tokenField));
  }

  /** Counts a call or refuses it, and adds the headers that tell of the limits. */
  void admit(String bearer, boolean retryAfter, Map<String, String> headers) {
    boolean key = bearer.equals(HubSpotAccount.KEY);
    if (!key && tokens.getOrDefault(bearer, Instant.MIN).isBefore(Instant.now())) {
      throw new RefusalException(401, "INVALID_AUTHENTICATION", "The token is unknown or expired");
    }
    long now = System.nanoTime();
    while (!recent.isEmpty() && now - recent.element() >= window.toNanos()) {
      recent.remove();
    }
    String policy =
        usedToday >= daily ? "DAILY" : recent.size() >= burst ? "TEN_SECONDLY_ROLLING" : "";
    if (policy.isEmpty()) {
      recent.add(now);
      usedToday++;
    }
    headers.put("X-HubSpot-RateLimit-Max", "" + burst);
    headers.put("X-HubSpot-RateLimit-Remaining", "" + Math.max(0, burst - recent.size()));
    headers.put("X-HubSpot-RateLimit-Interval-Milliseconds", "" + window.toMillis());
    if (key) {
      headers.put("X-HubSpot-RateLimit-Daily", "" + daily);
      headers.put("X-HubSpot-RateLimit-Daily-Remaining", "" + Math.max(0, daily - usedToday));
    }
    if (!policy.isEmpty()) {
      throttled++;
      if (retryAfter) {
        headers.put(
            "Retry-After", policy.equals("DAILY") ? "3600" : "" + window.toMillis() / 1000.0);
      }
      throw new RefusalException(
          429,
          Json.object()
              .add("status", "error")
              .add(
                  "message",
                  "You have reached your %s limit.".formatted(policy.toLowerCase(Locale.ROOT)))
              .add("errorType", "RATE_LIMIT")
              .add("policyName", policy));
    }
  }
}
