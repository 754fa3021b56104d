package dev.composite.config.definition;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The thresholds past which a window is held. */
public record GateDefinition(
    @JsonPropertyDescription("Table rows over the rows of the largest source. Default 5; 0 is off.")
        @Nullable BigDecimal fanoutHaltThreshold,
    @JsonPropertyDescription("Multiplied rows that one window may gain. Default 10,000.")
        @Nullable Long fanoutBurstRows,
    @JsonPropertyDescription("Multiplied rows past which the table fails. Default 1,000,000.")
        @Nullable Long fanoutRowCap,
    @JsonPropertyDescription("The share of rows that one window may remove. Off unless set.")
        @Nullable BigDecimal removalHaltThreshold) {}
