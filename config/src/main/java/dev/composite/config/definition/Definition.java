package dev.composite.config.definition;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.composite.config.value.Coercion;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One composite, as its YAML file gives it. */
public record Definition(
    @JsonPropertyDescription("The composite's permanent name, in kebab-case.") @Nullable String id,
    @JsonPropertyDescription("The name that people see.") @Nullable String name,
    @JsonPropertyDescription("What the table is for.") @Nullable String description,
    @JsonPropertyDescription(
            "on-change (default) follows the sources; on-demand waits for build or recompute.")
        @Nullable Rebuild rebuild,
    @JsonPropertyDescription("How often changes are published, such as 500ms or 2s (default).")
        @Nullable Duration window,
    @JsonPropertyDescription("The zone of times that name none, such as Europe/Oslo. Default UTC.")
        @Nullable String timezone,
    @JsonPropertyDescription("Where the rows come from. The first is the left side of a join.")
        List<SourceDefinition> sources,
    @JsonPropertyDescription("Puts the sources side by side.") @Nullable JoinDefinition join,
    @JsonPropertyDescription("Puts the sources one below the other.")
        @Nullable UnionDefinition union,
    @JsonPropertyDescription(
            "The output columns that identify a row. Rows that share them become one.")
        List<KeyColumn> key,
    @JsonPropertyDescription("The output columns, or `all` for every field.")
        @Nullable Columns columns,
    @JsonPropertyDescription("When a window is held for review.") @Nullable GateDefinition gate,
    @JsonPropertyDescription("The tables and topics that receive the rows.")
        List<BoundDefinition> bound,
    @JsonPropertyDescription("A topic that receives the notes and errors.")
        @Nullable ActivityTopic activity) {

  public enum Rebuild {
    ON_CHANGE,
    ON_DEMAND
  }

  /** A key column; in YAML, also just its name. */
  public record KeyColumn(
      @JsonPropertyDescription("The name of an output column.") @Nullable String column,
      @JsonPropertyDescription("When two of its values are the same. Default string.")
          @Nullable Coercion coerce) {}

  /** In YAML, a list of columns or the word {@code all}. */
  public record Columns(boolean all, List<ColumnDefinition> listed) {}

  public record ActivityTopic(
      @JsonPropertyDescription("A Kafka connection.") @Nullable String connection,
      @JsonPropertyDescription("The topic to write.") @Nullable String topic) {}
}
