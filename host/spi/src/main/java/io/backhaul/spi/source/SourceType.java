package io.backhaul.spi.source;

import io.backhaul.spi.Setting;
import io.backhaul.spi.Settings;
import java.util.List;
import org.pf4j.ExtensionPoint;

/** A kind of warehouse. One instance serves every thread. */
public interface SourceType extends ExtensionPoint {
  /** What a definition's {@code type} says. */
  String name();

  /** The keys of a definition, apart from {@code type} and {@code enabled}. */
  List<Setting> settings();

  /**
   * Checks the settings against each other, without contacting anything.
   *
   * @throws io.backhaul.spi.InvalidSettingsException listing every mistake
   */
  Source configure(Settings settings);
}
