package io.backhaul.definition;

import io.backhaul.spi.Secret;
import io.backhaul.spi.source.Source;
import io.backhaul.spi.source.Trait;
import java.util.List;

/**
 * A stored source, configured by its plugin.
 *
 * @param secrets every secret value in the definition
 */
public record SourceDefinition(String id, boolean enabled, Source warehouse, List<Secret> secrets) {

  public boolean has(Trait trait) {
    return warehouse.dialect().traits().contains(trait);
  }
}
