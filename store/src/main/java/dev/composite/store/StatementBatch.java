package dev.composite.store;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.connection.RedactedException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * One statement, run for many rows. It is plain JDBC because every published row goes through it.
 */
public final class StatementBatch implements AutoCloseable {
  public static final int SIZE = 1_000;

  private final PreparedStatement statement;
  private final int size;
  private int waiting;

  public StatementBatch(Handle handle, String sql) {
    this(handle, sql, SIZE);
  }

  public StatementBatch(Handle handle, String sql, int size) {
    this.size = size;
    statement = unchecked(() -> handle.getConnection().prepareStatement(sql));
  }

  public void add(@Nullable Object... arguments) {
    try {
      for (int index = 0; index < arguments.length; index++) {
        statement.setObject(
            index + 1, arguments[index] instanceof String text ? storable(text) : arguments[index]);
      }
      statement.addBatch();

    } catch (SQLException failure) {
      throw refused(failure);
    }
    if (++waiting == size) {
      flush();
    }
  }

  public void flush() {
    unchecked(statement::executeBatch);
    waiting = 0;
  }

  /** Runs what is still waiting. */
  @Override
  public void close() {
    try (PreparedStatement closing = statement) {
      if (waiting > 0) {
        closing.executeBatch();
      }
    } catch (SQLException failure) {
      throw refused(failure);
    }
  }

  /**
   * Narrows a query to some values of a column. The order keeps PostgreSQL on that column's index;
   * without statistics it would scan another.
   */
  public static String among(String column, Collection<?> items) {
    // PostgreSQL refuses an empty list.
    String values = items.isEmpty() ? "(NULL)" : placeholders(items.size());
    return " AND " + column + " IN " + values + " ORDER BY " + column;
  }

  /** Whether a query has a row. */
  public static boolean exists(Handle handle, String sql, Object... arguments) {
    return handle.select(sql, arguments).mapTo(Integer.class).findFirst().isPresent();
  }

  /** Views of the list, of {@link #SIZE} items each but the last. */
  public static <T> List<List<T>> pages(List<T> items) {
    List<List<T>> pages = new ArrayList<>();
    for (int start = 0; start < items.size(); start += SIZE) {
      pages.add(items.subList(start, Math.min(items.size(), start + SIZE)));
    }
    return pages;
  }

  /** The same of a stream, which is read only as each page is asked for. */
  public static <T> Iterator<List<T>> pages(Stream<T> items) {
    Iterator<T> rest = items.iterator();
    Supplier<List<T>> nextPage =
        () -> {
          List<T> page = new ArrayList<>();
          while (page.size() < SIZE && rest.hasNext()) {
            page.add(rest.next());
          }
          return page;
        };
    return Stream.generate(nextPage).takeWhile(page -> !page.isEmpty()).iterator();
  }

  /** A list with a parameter for each item. */
  public static String placeholders(int count) {
    return "(" + String.join(",", Collections.nCopies(count, "?")) + ")";
  }

  /** A query's leading arguments, and then the items of its list. */
  public static Object[] arguments(Collection<?> items, Object... leading) {
    return Stream.concat(Stream.of(leading), items.stream()).toArray();
  }

  /**
   * PostgreSQL's text cannot hold a NUL. Keys and cells are JSON, which escapes it, so only labels
   * lose one.
   */
  public static String storable(String text) {
    return text.replace('\0', '\uFFFD');
  }

  private static StoreException refused(SQLException failure) {
    return new StoreException(
        "The store cannot be written: "
            + RedactedException.reason(requireNonNullElse(failure.getNextException(), failure)),
        RedactedException.of(failure));
  }

  interface SqlCall<T> {
    T call() throws SQLException;
  }

  static <T> T unchecked(SqlCall<T> work) {
    try {
      return work.call();
    } catch (SQLException failure) {
      throw refused(failure);
    }
  }
}
