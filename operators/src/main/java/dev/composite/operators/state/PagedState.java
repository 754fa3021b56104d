package dev.composite.operators.state;

import dev.composite.packed.Packed;
import org.jspecify.annotations.Nullable;

/** The state of the current key, reached only by point reads and writes. */
public interface PagedState {
  @Nullable Packed value();

  /** Null removes the value. */
  void setValue(@Nullable Packed value);

  @Nullable Packed page(long id);

  /** Null removes the page. */
  void setPage(long id, @Nullable Packed page);
}
