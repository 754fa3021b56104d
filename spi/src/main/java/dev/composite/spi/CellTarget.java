package dev.composite.spi;

import dev.composite.config.value.Schema;
import dev.composite.config.value.Value;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A whole-table target that writes each row to a place of its own, and clears the places that
 * {@link TargetMemory#clearUnclaimed} hands it. A row that is left out costs it nothing, so it is
 * sent the other rows while one has a cell that has failed.
 */
public interface CellTarget extends WholeTableTarget {
  /**
   * Tells where rows go, as they would be claimed, so that a row that is left out keeps its place.
   * A cell that has failed is a {@link Value.Failure}. If that hides the place the answer is empty,
   * and nothing is cleared.
   */
  Function<List<Value>, Optional<String>> places(Schema columns) throws IOException;
}
