package dev.composite.connectors.file;

import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of delimited text or of a sheet, before anyone knows whether it is a title, the header or a
 * record.
 *
 * @param number of its first line, from 1
 * @param problem why it cannot be read, or null
 */
record Line(long number, List<Value> cells, @Nullable String problem) {
  /** Up to its last cell that has anything in it. */
  int width() {
    int width = cells.size();
    while (width > 0 && Texts.trim(cells.get(width - 1).text()).isEmpty()) {
      width--;
    }
    return width;
  }

  boolean isBlank() {
    return problem == null && width() == 0;
  }

  long filled() {
    return cells.stream().filter(cell -> !Texts.trim(cell.text()).isEmpty()).count();
  }

  Value cell(int column) {
    return column < cells.size() ? cells.get(column) : Value.EMPTY;
  }
}
