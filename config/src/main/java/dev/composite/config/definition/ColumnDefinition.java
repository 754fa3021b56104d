package dev.composite.config.definition;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** One output column: a copy, a roll-up or a formula. */
public record ColumnDefinition(
    @JsonPropertyDescription("The column's name.") @Nullable String name,
    @JsonPropertyDescription("The field to copy or roll up; or, for a count, an alias.")
        @Nullable String from,
    @JsonPropertyDescription("A formula over fields and earlier columns.") @Nullable String formula,
    @JsonPropertyDescription("How the values of many source rows become one.")
        @Nullable RollupKind rollup,
    @JsonPropertyDescription("What concat puts between values. Default a comma and a space.")
        @Nullable String separator,
    @JsonPropertyDescription(
            "Converts the column: text, number, integer, boolean, date or timestamp.")
        @Nullable String type) {

  public enum RollupKind {
    SUM,
    COUNT,
    COUNT_DISTINCT,
    MIN,
    MAX,
    AVERAGE,
    CONCAT
  }
}
