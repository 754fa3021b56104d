package dev.composite.store.rows;

import dev.composite.config.value.Value;
import dev.composite.store.Store;
import dev.composite.store.StoredComposite;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** Reads a table's published rows, all from one window. */
public final class PublishedRows {
  /**
   * A published row.
   *
   * @param values one for each column
   * @param version of the window that last changed the row
   * @param contributingSources the aliases that feed the columns which that window changed
   */
  public record PublishedRow(
      String key, List<Value> values, long version, List<String> contributingSources) {}

  /**
   * Takes the rows, in key order unless a query sorts them. The stream is valid only during the
   * call.
   */
  public interface TableReader<T> {
    T read(List<String> columns, long rowCount, Stream<PublishedRow> rows);
  }

  /** Takes what has changed in a table, all from one window. */
  public interface ChangeReader<T> {
    /**
     * The function gives the rows and tombstones after a version. Its stream must be closed during
     * the call.
     */
    T read(StoredComposite composite, LongFunction<Stream<StoredRow>> changesAfter);
  }

  private PublishedRows() {}

  /** Empty if the store does not know the composite. */
  public static <T> Optional<T> readChanges(Store store, String id, ChangeReader<T> reader) {
    String later = " AND version > ? ORDER BY version, row_key";
    return store.read(
        id,
        (handle, table) ->
            reader.read(
                table, after -> StoredRow.select(handle, table.tableId(), later, after).stream()));
  }

  public static <T> T read(Store store, String id, TableReader<T> reader) {
    return read(store, id, RowQuery.ALL, reader);
  }

  /**
   * The count is still the whole table's. A query that does not fit it is a {@link ValueException}.
   */
  public static <T> T read(Store store, String id, RowQuery query, TableReader<T> reader) {
    return store
        .read(
            id,
            (handle, table) ->
                read(new RowSelect(store.backend(), handle, table, query), table, reader))
        .orElseGet(() -> reader.read(List.of(), 0, Stream.empty()));
  }

  /**
   * As {@link #read}, but unless the query sorts, by some columns. So keys that are numbers are in
   * their order.
   */
  public static <T> T readByColumns(
      Store store, String id, RowQuery query, List<String> columns, TableReader<T> reader) {
    List<String> published =
        store.catalog().find(id).map(table -> table.state().layout().names()).orElse(List.of());
    return read(
        store, id, published.containsAll(columns) ? query.orElseBy(columns) : query, reader);
  }

  private static <T> T read(RowSelect select, StoredComposite table, TableReader<T> reader) {
    Map<String, List<String>> aliasLists = new HashMap<>();
    Function<RowPages.PagedRow, PublishedRow> published =
        row ->
            new PublishedRow(
                row.stored().key(),
                row.values(),
                row.stored().version(),
                aliasLists.computeIfAbsent(
                    row.stored().contributingSources(), json -> row.stored().aliases()));
    try (Stream<PublishedRow> rows = select.rows(null, 0).map(published)) {
      return reader.read(table.state().layout().names(), table.rows(), rows);
    }
  }
}
