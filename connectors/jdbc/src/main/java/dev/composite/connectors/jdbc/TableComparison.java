package dev.composite.connectors.jdbc;

import dev.composite.spi.Shards;
import dev.composite.store.delivery.Outbox;
import dev.composite.store.rows.StoredRow;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Compares a bound table with one version of the store, by what it has and not what it was sent.
 */
record TableComparison(
    Database database, TableStatements sql, ValueComparison values, Outbox outbox, long version) {
  private static final int PAGE_ROWS = 1_000;

  /** What makes a row that the table has count as different. */
  enum Depth {
    VERSIONS,
    VALUES,
    /** Nothing need: every row counts. */
    ALL
  }

  /**
   * A row, or its removal, that the table lacks.
   *
   * @param columns those whose values are known to differ
   */
  record Mismatch(StoredRow row, @Nullable BoundRow held, List<String> columns) {
    /** A store that was restored may have an older version than the table, but no version falls. */
    StoredRow toSend() {
      return held == null ? row : row.atVersion(Math.max(row.version(), held.version()));
    }
  }

  /** Hands over a page at a time, removals first. The consumer may write to the table. */
  void run(Depth depth, Consumer<List<Mismatch>> mismatches) throws SQLException {
    if (depth != Depth.VERSIONS || !checksum().equals(outbox.checksum())) {
      findGhosts(mismatches);
      outbox.changes(
          false, 0, Shards.one(), shard -> page -> mismatches.accept(among(page, depth)));
    }
  }

  /** Whether the table has none of the composite's rows. */
  boolean isEmpty() throws SQLException {
    return query(sql.anyRow(), List.of(), BoundRow::read).isEmpty();
  }

  Outbox.Checksum checksum() throws SQLException {
    return query(
            sql.checksum(), List.of(), row -> new Outbox.Checksum(row.getLong(1), row.getLong(2)))
        .get(0);
  }

  /** The rows with the highest versions, highest first. It reads the whole table. */
  List<BoundRow> newest(int count) throws SQLException {
    return query(sql.newest(count), List.of(), BoundRow::read);
  }

  Map<String, BoundRow> lookUp(List<String> keys) throws SQLException {
    try (Batches batches = new Batches(database)) {
      return database.alone(() -> BoundRow.lookUp(batches, sql::lookUp, keys));
    }
  }

  private void findGhosts(Consumer<List<Mismatch>> mismatches) throws SQLException {
    for (List<BoundRow> page = liveAfter("");
        !page.isEmpty();
        page = liveAfter(page.get(page.size() - 1).key())) {
      Map<String, StoredRow> stored = outbox.find(page.stream().map(BoundRow::key).toList());
      List<Mismatch> ghosts = new ArrayList<>();
      for (BoundRow held : page) {
        StoredRow row = stored.getOrDefault(held.key(), StoredRow.ghost(held.key(), version));
        if (row.isRemoved()) {
          ghosts.add(new Mismatch(row, held, List.of()));
        }
      }
      mismatches.accept(ghosts);
    }
  }

  private List<BoundRow> liveAfter(String key) throws SQLException {
    return query(sql.liveAfter(PAGE_ROWS), List.of(key), BoundRow::read);
  }

  private <T> List<T> query(String select, List<String> parameters, Batches.RowMapper<T> mapper)
      throws SQLException {
    try (Batches batches = new Batches(database)) {
      return database.alone(() -> batches.query(select, parameters, mapper));
    }
  }

  private List<Mismatch> among(List<StoredRow> page, Depth depth) {
    try {
      Map<String, BoundRow> table = lookUp(page.stream().map(StoredRow::key).toList());
      Map<String, List<String>> edited =
          values.differing(
              page.stream().filter(row -> needsValues(row, table.get(row.key()), depth)).toList());
      List<Mismatch> mismatches = new ArrayList<>();
      for (StoredRow row : page) {
        BoundRow held = table.get(row.key());
        List<String> columns = edited.getOrDefault(row.key(), List.of());
        if (depth == Depth.ALL
            || held == null
            || held.removed()
            || held.version() < row.version()
            || !columns.isEmpty()) {
          mismatches.add(new Mismatch(row, held, columns));
        }
      }
      return mismatches;
    } catch (SQLException failure) {
      throw database.failure("cannot read the table", failure, "Check that the user may read it.");
    }
  }

  /** A version above the store's says nothing about the values. */
  private static boolean needsValues(StoredRow row, @Nullable BoundRow held, Depth depth) {
    return held != null
        && !held.removed()
        && (depth == Depth.VALUES || (depth == Depth.VERSIONS && held.version() > row.version()));
  }
}
