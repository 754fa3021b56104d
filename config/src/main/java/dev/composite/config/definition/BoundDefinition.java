package dev.composite.config.definition;

import dev.composite.config.definition.Options.Help;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A target that receives the rows: the properties that every kind has, and then its own. */
public record BoundDefinition(
    @Help("A connection from connections.yaml.") @Nullable String connection,
    @Help("Target name: column. Default all columns.") Map<String, String> map,
    @Help("The largest row to send. Default 1,000,000.") @Nullable Long maxRowBytes,
    Settings settings) {}
