package io.backhaul.definition;

import io.backhaul.spi.destination.Target;

/** A connection with the source and destination that it names, configured by their plugins. */
public record Pipeline(
    ConnectionDefinition connection,
    SourceDefinition source,
    DestinationDefinition destination,
    Target target) {
  public Pipeline with(Target opened) {
    return new Pipeline(connection, source, destination, opened);
  }
}
