package io.backhaul.plugins.crm;

import io.backhaul.spi.destination.Change;
import jakarta.json.JsonValue;
import java.util.Map;

/**
 * One row, converted. A value is a JSON string, number or boolean, or JSON null to clear its field.
 * Dates and instants are ISO text, and a multi-select's values are joined by semicolons.
 *
 * @param key the match value, as {@link Field#key} gives it
 * @param values with the match field, unless the record is being cleared
 * @param parents the value by which each parent is found, or JSON null for no parent
 */
public record Write(
    Change change, String key, Map<Field, JsonValue> values, Map<Parent, JsonValue> parents) {}
