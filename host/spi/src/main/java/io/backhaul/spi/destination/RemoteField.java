package io.backhaul.spi.destination;

/**
 * A field of a {@link RemoteObject}.
 *
 * @param name what a mapping calls it
 * @param type in the service's own words
 * @param required whether a new record needs a value in it
 * @param matchable whether it can be a target's {@code match_on}
 */
public record RemoteField(
    String name,
    String label,
    String type,
    boolean writable,
    boolean required,
    boolean matchable) {}
