package dev.composite.store;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * One INSERT, run for many rows. A statement of a hundred rows costs the database far less than a
 * hundred statements.
 */
public final class Inserts implements AutoCloseable {
  private static final int ROWS_A_STATEMENT = 100;

  private final Handle handle;
  private final String sql;
  private final Object[] leading;
  private final List<@Nullable Object[]> waiting = new ArrayList<>();
  private @Nullable StatementBatch hundreds;

  /** The SQL has {@code <rows>} after VALUES. Any parameters before it take the leading values. */
  public Inserts(Handle handle, String sql, Object... leading) {
    this.leading = leading;
    this.handle = handle;
    this.sql = sql;
  }

  public void add(@Nullable Object... row) {
    waiting.add(row);
    if (waiting.size() == ROWS_A_STATEMENT) {
      if (hundreds == null) {
        hundreds = prepare(ROWS_A_STATEMENT);
      }
      hundreds.add(argumentsOf(waiting));
      waiting.clear();
    }
  }

  @Override
  public void close() {
    if (hundreds != null) {
      hundreds.close();
    }
    if (!waiting.isEmpty()) {
      try (StatementBatch rest = prepare(1)) {
        waiting.forEach(row -> rest.add(argumentsOf(Collections.singletonList(row))));
      }
    }
  }

  private @Nullable Object[] argumentsOf(List<@Nullable Object[]> rows) {
    int width = rows.get(0).length;
    @Nullable Object[] arguments = Arrays.copyOf(leading, leading.length + rows.size() * width);
    for (int index = 0; index < rows.size(); index++) {
      System.arraycopy(rows.get(index), 0, arguments, leading.length + index * width, width);
    }
    return arguments;
  }

  private StatementBatch prepare(int rows) {
    String values =
        String.join(
            ",", Collections.nCopies(rows, StatementBatch.placeholders(waiting.get(0).length)));
    return new StatementBatch(handle, sql.replace("<rows>", values), StatementBatch.SIZE / rows);
  }
}
