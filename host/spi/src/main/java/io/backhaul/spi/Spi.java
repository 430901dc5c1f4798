package io.backhaul.spi;

/** The version of this interface, which a plugin names in its manifest's Plugin-Requires. */
public final class Spi {
  /** A plugin loads if its major version is this one's and its minor version is no higher. */
  public static final String VERSION = "1.2";

  private Spi() {}
}
