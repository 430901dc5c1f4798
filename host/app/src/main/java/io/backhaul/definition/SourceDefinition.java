package io.backhaul.definition;

import io.backhaul.spi.Secret;
import io.backhaul.spi.source.Source;
import java.util.List;

/**
 * A stored source, configured by its plugin.
 *
 * @param secrets every secret value in the definition
 */
public record SourceDefinition(
    String id, boolean enabled, Source warehouse, List<Secret> secrets) {}
