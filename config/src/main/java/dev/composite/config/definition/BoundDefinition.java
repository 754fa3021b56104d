package dev.composite.config.definition;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table or topic that receives the composite's rows. */
public record BoundDefinition(
    @JsonPropertyDescription("A connection from connections.yaml.") @Nullable String connection,
    @JsonPropertyDescription("The database table to write.") @Nullable String table,
    @JsonPropertyDescription("The Kafka topic to write.") @Nullable String topic,
    @JsonPropertyDescription("A topic's messages: changes (default) or upsert.")
        @Nullable MessageFormat format,
    @JsonPropertyDescription("Target name: column. Default all columns.") Map<String, String> map,
    @JsonPropertyDescription("mark (default) keeps a removed row; delete deletes it.")
        @Nullable OnRemove onRemove,
    @JsonPropertyDescription("The table for link-broken records.") @Nullable String events,
    @JsonPropertyDescription("Target columns by which the app's own rows are adopted.")
        List<String> matchOn,
    @JsonPropertyDescription("Target column: value, for inserts only.")
        Map<String, String> defaults,
    @JsonPropertyDescription("The largest row to send. Default 1,000,000.")
        @Nullable Long maxRowBytes) {

  public enum MessageFormat {
    CHANGES,
    UPSERT
  }

  public enum OnRemove {
    MARK,
    DELETE
  }
}
