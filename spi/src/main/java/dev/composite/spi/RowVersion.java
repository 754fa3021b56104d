package dev.composite.spi;

import org.jspecify.annotations.Nullable;

/** What a target has under a key. */
public record RowVersion(String key, long version, boolean removed) {
  /** Whether a target that holds the other row, or none, has taken this one or a later one. */
  public boolean isReachedBy(@Nullable RowVersion held) {
    if (held == null) {
      return removed;
    }
    return held.version > version || (removed ? held.removed : equals(held));
  }
}
