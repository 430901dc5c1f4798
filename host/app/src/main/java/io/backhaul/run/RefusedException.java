package io.backhaul.run;

import io.backhaul.definition.Pipeline;
import io.backhaul.spi.SyncException;
import java.util.ArrayList;
import java.util.List;

/** A request about runs cannot be met, and nothing was changed. */
public final class RefusedException extends SyncException {
  public enum Why {
    UNKNOWN,
    /** Not in the state that things are in. */
    CONFLICT,
    /** Retention has removed it. */
    GONE
  }

  private final Why why;

  public RefusedException(Why why, String message) {
    super(message);
    this.why = why;
  }

  public Why why() {
    return why;
  }

  static void ifPaused(Pipeline pipeline) {
    List<String> disabled = new ArrayList<>();
    if (!pipeline.connection().enabled()) {
      disabled.add("connection '" + pipeline.connection().id() + "'");
    }
    if (!pipeline.source().enabled()) {
      disabled.add("source '" + pipeline.source().id() + "'");
    }
    if (!pipeline.destination().enabled()) {
      disabled.add("destination '" + pipeline.destination().id() + "'");
    }
    if (!disabled.isEmpty()) {
      throw new RefusedException(
          Why.CONFLICT,
          "The pipeline is paused. Disabled: %s. Set 'enabled: true' there to run it."
              .formatted(String.join(", ", disabled)));
    }
  }
}
