package io.backhaul.spi.source;

/**
 * A table or a view that can be a model.
 *
 * @param schema the exact name of its schema
 * @param name qualified, and quoted where it has to be, as {@link Model.Table} takes it
 */
public record Listed(String schema, String name, boolean view) {}
