package io.backhaul.plugins.crm;

import io.backhaul.spi.Setting;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.Response;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;

/** Stops one run before it eats into the daily calls that are left to other integrations. */
public final class Quota {
  public static final Setting SETTING =
      Setting.integer(
              "quota_reserve",
              0,
              99,
              "The percentage of the daily API quota that is left to other integrations.")
          .orElse(20);

  /**
   * The daily quota, as one answer shows it.
   *
   * @param renewal when calls are given back, such as "after midnight"
   */
  public record Usage(long limit, long remaining, String renewal) {}

  private final Crm crm;
  private final int reserve;
  private volatile Optional<Usage> latest = Optional.empty();

  Quota(Crm crm, int reserve) {
    this.crm = crm;
    this.reserve = reserve;
  }

  /** For a CRM that has refused a call because nothing is left. */
  public static SyncException exhausted(String crm, String words, String renewal) {
    return new SyncException(
        "%s's daily API quota is used up (%s). The rows stay owed: run again %s."
            .formatted(crm, words, renewal));
  }

  Http watching(Http http) {
    return new Http() {
      @Override
      public Response send(Request request) {
        return noted(http.send(request));
      }

      @Override
      public Response poll(Request request) {
        return noted(http.poll(request));
      }

      @Override
      public void pause(Duration time) {
        http.pause(time);
      }

      @Override
      public void excerpt(Change change, byte[] part) {
        http.excerpt(change, part);
      }
    };
  }

  private Response noted(Response answer) {
    crm.usage(answer).ifPresent(usage -> latest = Optional.of(usage));
    return answer;
  }

  /** Called before a batch and not within one, so that no row is left half written. */
  void check() {
    Optional<Usage> low = latest.filter(it -> it.remaining() * 100 <= it.limit() * reserve);
    if (low.isEmpty()) {
      return;
    }
    Usage usage = low.get();
    String left =
        String.format(Locale.ROOT, "%,d of %,d calls are left", usage.remaining(), usage.limit());
    if (usage.remaining() <= 0) {
      throw exhausted(crm.name(), left, usage.renewal());
    }
    throw new SyncException(
        "Stopped to leave %s%% of %s's daily API quota to other integrations: %s. The rows stay owed: run again %s, or lower the destination's quota_reserve."
            .formatted(reserve, crm.name(), left, usage.renewal()));
  }
}
