package io.backhaul.spi.destination;

/**
 * A kind of record that a service can be sent.
 *
 * @param name what a target's {@code object} says
 */
public record RemoteObject(String name, String label) {}
