package dev.composite.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.composite.config.value.Value;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A published row, or its removal.
 *
 * @param key the same for as long as the row is there
 * @param version rises with each change to the row
 * @param values one for each of the target's columns; of a removed row, its last if they are known
 * @param sources the aliases that contributed to that change
 * @param removedAt null while the table has the row
 */
public record TargetRow(
    String key,
    long version,
    List<Value> values,
    List<String> sources,
    @Nullable Instant removedAt) {
  /** The quotes, colon and comma around a cell in JSON. */
  private static final int PUNCTUATION_BYTES = 6;

  /** A row of no source. Versions come from the clock, so that is the time of a removal. */
  public TargetRow(String key, long version, boolean removed, List<Value> values) {
    this(key, version, values, List.of(), removed ? Instant.ofEpochMilli(version) : null);
  }

  public boolean removed() {
    return removedAt != null;
  }

  public TargetRow atVersion(long other) {
    return new TargetRow(key, other, values, sources, removedAt);
  }

  /** About its size as JSON. A live row past {@code maxRowBytes} never reaches a target. */
  public long bytes(List<String> names) {
    long bytes = 0;
    for (int index = 0; index < values.size(); index++) {
      bytes +=
          PUNCTUATION_BYTES
              + names.get(index).length()
              + values.get(index).text().getBytes(UTF_8).length;
    }
    return bytes;
  }
}
