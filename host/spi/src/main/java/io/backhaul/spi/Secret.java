package io.backhaul.spi;

/** Text that prints as a mask, so that it cannot reach a log or a message by accident. */
public record Secret(String reveal) {
  public static final String MASK = "********";

  @Override
  public String toString() {
    return MASK;
  }
}
