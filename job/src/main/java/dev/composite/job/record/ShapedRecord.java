package dev.composite.job.record;

import dev.composite.config.value.Keys;
import dev.composite.config.value.Value;
import dev.composite.operators.flow.SourceContent;
import java.util.List;

/**
 * A record after its source's properties have been applied.
 *
 * @param key the key that the source's table holds it under
 * @param hasOwnKey false for a record without a usable key, which is known by its place
 */
public record ShapedRecord(String key, boolean hasOwnKey, SourceContent content) {

  static ShapedRecord atPlace(String place, SourceContent content) {
    return new ShapedRecord(keyOfPlace(place), false, content);
  }

  /** No row has such a key: a row's key has no empty part. */
  public static String keyOfPlace(String place) {
    return Keys.of(List.of(Value.EMPTY, Value.of(place)));
  }
}
