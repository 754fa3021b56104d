package dev.composite.connectors.jdbc;

import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.spi.RowVersion;
import dev.composite.spi.TargetRow;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Writes a page within the open transaction, by the fewest statements that the database allows, and
 * makes sure that its rows have arrived. A row to be removed is looked up and locked first, so a
 * page that is sent again removes nothing twice.
 */
final class PageStatements {
  private final Database database;
  private final TableDialect dialect;
  private final TableStatements sql;
  private final RowLocks locks;
  private final ValueComparison values;
  private final RowWrites writes;
  private final Optional<SetUpdate> setUpdate;
  private final Optional<BulkInsert> bulkInsert;

  PageStatements(Database database, TableStatements sql, RowLocks locks) throws SQLException {
    this.database = database;
    this.sql = sql;
    this.locks = locks;
    dialect = TableDialect.of(database);
    values = new ValueComparison(database, sql);
    writes = new RowWrites(dialect, sql);
    setUpdate = dialect.setUpdate(sql.target().name(), sql.shape());
    bulkInsert =
        writes.adopts() || database.alone(this::hasTriggers)
            ? Optional.empty()
            : dialect.bulkInsert(sql.target().name(), sql.tableAndColumns());
  }

  static List<TargetRow> without(Set<String> keys, List<TargetRow> rows) {
    return rows.stream().filter(row -> !keys.contains(row.key())).toList();
  }

  static List<String> keysOf(List<TargetRow> rows) {
    return rows.stream().map(TargetRow::key).toList();
  }

  /** Whether a new row may take over one of the app's. */
  boolean adopt() {
    return writes.adopts();
  }

  boolean canInsertInBulk() {
    return bulkInsert.isPresent();
  }

  /** None is looked up. Throws a {@link ValueException} if one cannot be written. */
  void insertInBulk(List<TargetRow> rows) throws SQLException {
    bulkInsert.orElseThrow().apply(rows.stream().map(writes::asNew).toList());
  }

  /**
   * Returns the rows that no statement can write, each key with its reason. Under a trigger, even a
   * row that a statement has reported as updated may not be.
   */
  Map<String, String> write(List<TargetRow> rows) throws SQLException {
    boolean hasTriggers = !rows.isEmpty() && hasTriggers();
    Map<String, List<Value>> before = hasTriggers ? values.read(rows) : Map.of();
    List<TargetRow> left = updateAsASet(rows);
    Map<String, String> refused = writeEach(left);
    List<TargetRow> inDoubt = without(refused.keySet(), hasTriggers ? rows : left);
    if (!haveArrived(inDoubt) || values.anyWasUndone(inDoubt, before)) {
      throw new SkippedWriteException();
    }
    return refused;
  }

  private boolean hasTriggers() throws SQLException {
    return dialect.hasTriggers(sql.target().name());
  }

  private boolean haveArrived(List<TargetRow> rows) throws SQLException {
    try (Batches batches = new Batches(database)) {
      Map<String, RowVersion> held = TableIndex.lookUp(batches, sql::lookUp, keysOf(rows));
      return rows.stream()
          .map(row -> new RowVersion(row.key(), row.version(), row.removed()))
          .allMatch(sent -> sent.isReachedBy(held.get(sent.key())));
    }
  }

  /** Returns the rows that are left: removals, and those that are new, too old or unwritable. */
  private List<TargetRow> updateAsASet(List<TargetRow> rows) throws SQLException {
    // A refusal is worded best by a row's own statement.
    if (setUpdate.isEmpty() || rows.size() == 1) {
      return rows;
    }
    Set<String> updated =
        setUpdate.get().apply(rows.stream().flatMap(row -> writes.asUpdate(row).stream()).toList());
    return without(updated, rows);
  }

  private Map<String, String> writeEach(List<TargetRow> rows) throws SQLException {
    Map<String, String> refused = new HashMap<>();
    if (rows.isEmpty()) {
      return refused;
    }
    try (Batches batches = new Batches(database)) {
      Map<String, RowVersion> held = locks.lock(keysOf(rows), batches);
      // Rows that the table has go first, so that none is adopted just as its own key returns.
      for (TargetRow row :
          rows.stream()
              .sorted(Comparator.comparing(row -> !held.containsKey(row.key())))
              .toList()) {
        try {
          writes.add(row, held.get(row.key()), batches);
        } catch (ValueException unwritable) {
          refused.put(row.key(), unwritable.reason());
        }
      }
      batches.flush();
    }
    return refused;
  }
}
