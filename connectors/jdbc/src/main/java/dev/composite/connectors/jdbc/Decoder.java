package dev.composite.connectors.jdbc;

import dev.composite.config.value.FieldType;
import dev.composite.config.value.Value;
import java.util.function.Function;

/**
 * Reads a column whose text is in a notation of the database's own.
 *
 * @param notation differs if the same text would be another value
 */
record Decoder(FieldType type, String notation, Function<String, Value> fromText) {}
