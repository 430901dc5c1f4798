package io.backhaul.spi.source;

import java.util.List;
import java.util.Set;

/**
 * A described model.
 *
 * @param sql what can stand after FROM and before an alias
 * @param stable true if reading it is cheap, runs none of the user's SQL, and gives the same rows
 *     each time in this transaction. Otherwise the host reads it once, by {@link Session#stage}
 * @param uniqueKeys sets of columns whose non-null values the warehouse keeps unique
 */
public record Relation(
    String sql, List<Column> columns, boolean stable, List<Set<String>> uniqueKeys) {}
