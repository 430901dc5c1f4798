package io.backhaul.spi.source;

/**
 * A model's column. Types are SQL text.
 *
 * @param declaredType its own type, which snapshots show. The stored type must cast to it
 * @param storedType the type in which the host keeps copies: built in, and able to hold every value
 *     exactly. When it changes, the rows are sent again
 * @param store a template, as in {@link Dialect}, that turns the column into the stored type
 * @param temporal whether it is a date or a timestamp, and so can be a cursor
 */
public record Column(
    String name, String declaredType, String storedType, String store, boolean temporal) {}
