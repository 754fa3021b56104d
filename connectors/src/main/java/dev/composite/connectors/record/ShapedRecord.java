package dev.composite.connectors.record;

import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.value.Keys;
import dev.composite.config.value.Value;
import dev.composite.operators.flow.SourceContent;
import java.util.List;
import java.util.Optional;

/**
 * A record after its source's properties have been applied.
 *
 * @param key the key that the source's table holds it under
 * @param hasOwnKey false for a record without a usable key, which is known by its place
 */
public record ShapedRecord(String key, boolean hasOwnKey, SourceContent content) {

  /** No row has such a key: a row's key has no empty part. */
  static ShapedRecord atPlace(String place, SourceContent content) {
    return new ShapedRecord(Keys.of(List.of(Value.EMPTY, Value.of(place))), false, content);
  }

  public Optional<Finding> badRecord() {
    return content.findings().stream()
        .filter(finding -> finding.code() == ActivityCode.BAD_RECORD)
        .findFirst();
  }
}
