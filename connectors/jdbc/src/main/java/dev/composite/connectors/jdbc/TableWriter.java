package dev.composite.connectors.jdbc;

import dev.composite.config.plan.Plan;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.store.rows.StoredRow;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes pages of rows to a bound table through one connection, a transaction or a savepoint each.
 * A page that the database refuses is halved until the rows at fault stand alone, so the others
 * flow, whether a constraint is checked at once or at the commit.
 */
final class TableWriter {
  private static final int TRIES_UNDER_CONTENTION = 2;
  private static final String LOCKED = "another transaction keeps it locked";

  /**
   * What the writers of one table have in common.
   *
   * @param checkFence runs before each commit, and throws if another job has taken over
   */
  record Table(
      Plan plan, BoundTable target, TableShape shape, Contention contention, Runnable checkFence) {}

  /**
   * The rows of a page that were refused, and those among them whose value another row may have.
   */
  private record Refusals(Map<String, String> reasons, List<StoredRow> duplicates) {}

  private final Database database;
  private final Table table;
  private final TableStatements sql;
  private final ValueComparison values;
  private final RowWrites writes;
  private final Optional<SetUpdate> setUpdate;
  private final Optional<BulkInsert> bulkInsert;

  TableWriter(Database database, Table table) throws SQLException {
    this.database = database;
    this.table = table;
    Dialect dialect = database.dialect();
    String name = table.target().name();
    sql = new TableStatements(database, table.target(), table.shape());
    values = new ValueComparison(database, sql, table.shape(), table.plan().zone());
    writes = new RowWrites(dialect, table.plan(), table.target(), table.shape(), sql);
    setUpdate = dialect.setUpdate(database, name, table.shape());
    bulkInsert =
        writes.adopts() || database.alone(this::hasTriggers)
            ? Optional.empty()
            : dialect.bulkInsert(database, name, sql.tableAndColumns());
  }

  Database database() {
    return database;
  }

  Table table() {
    return table;
  }

  TableStatements statements() {
    return sql;
  }

  /** Two writers could adopt the same row of the app's. */
  boolean mustBeAlone() {
    return table.target().atomic() || writes.adopts() || !database.dialect().hasRowLocks();
  }

  /** As {@link #write}, for rows that the table should not have yet, so that none is looked up. */
  Map<String, String> load(List<StoredRow> page) throws SQLException {
    if (bulkInsert.isEmpty()) {
      return write(page);
    }
    try {
      List<List<@Nullable Object>> rows = page.stream().map(writes::asNew).toList();
      return commit(
          () -> {
            bulkInsert.get().apply(rows);
            return Map.of();
          });
    } catch (SQLException | ValueException unnamedRow) {
      return write(page);
    }
  }

  /** Returns the rows that were refused, each key with its reason. */
  Map<String, String> write(List<StoredRow> page) throws SQLException {
    Refusals refused = new Refusals(new HashMap<>(), new ArrayList<>());
    Set<String> leftOut = table.contention().leftOut();
    List<String> lockedBefore = keysOf(page).stream().filter(leftOut::contains).toList();
    lockedBefore.forEach(leftOut::remove);
    writeAround(lockedAmong(lockedBefore), page, refused);
    List<StoredRow> duplicates = List.copyOf(refused.duplicates());
    Set<String> exchanged = duplicates.size() > 1 ? exchangeValues(duplicates) : Set.of();
    if (!exchanged.isEmpty()) {
      keysOf(duplicates).forEach(refused.reasons()::remove);
      write(without(exchanged, duplicates), TRIES_UNDER_CONTENTION, refused);
    }
    return refused.reasons();
  }

  private void writeAround(List<String> locked, List<StoredRow> rows, Refusals refused)
      throws SQLException {
    if (!locked.isEmpty()) {
      table.contention().note();
      table.contention().leftOut().addAll(locked);
      locked.forEach(key -> refused.reasons().put(key, LOCKED));
    }
    write(without(refused.reasons().keySet(), rows), TRIES_UNDER_CONTENTION, refused);
  }

  private void write(List<StoredRow> rows, int tries, Refusals refused) throws SQLException {
    try {
      refused.reasons().putAll(commit(() -> writePage(rows)));
    } catch (SQLException failure) {
      Dialect.Fault fault = SkippedWriteException.faultOf(failure, database.dialect());
      if (fault == Dialect.Fault.TARGET) {
        throw failure;
      }
      if (fault == Dialect.Fault.CONTENTION) {
        meetLock(rows, tries, refused, failure);
      } else {
        halve(rows, tries, refused, failure);
      }
    }
  }

  private void meetLock(List<StoredRow> rows, int tries, Refusals refused, SQLException failure)
      throws SQLException {
    table.contention().note();
    database.executeAlone(sql.writeNothing()); // Fails if the whole table is locked.
    if (database.isInTransaction()) {
      table.contention().meetInWindow(failure);
    } else if (tries > 1) {
      write(rows, tries - 1, refused);
      return;
    }
    List<String> locked = lockedAmong(keysOf(rows));
    if (locked.isEmpty()) {
      halve(rows, tries, refused, failure); // The lock is on a unique value, or in another table.
    } else {
      writeAround(locked, rows, refused);
    }
  }

  private void halve(List<StoredRow> rows, int tries, Refusals refused, SQLException failure)
      throws SQLException {
    if (rows.size() > 1) {
      write(rows.subList(0, rows.size() / 2), tries, refused);
      write(rows.subList(rows.size() / 2, rows.size()), tries, refused);
      return;
    }
    for (StoredRow row : rows) {
      refused.reasons().put(row.key(), String.valueOf(Database.plain(failure).getMessage()));
      if (failure instanceof SkippedWriteException
          || database.dialect().isDuplicate(Database.own(failure))) {
        refused.duplicates().add(row);
      }
    }
  }

  private List<String> lockedAmong(List<String> keys) throws SQLException {
    if (keys.isEmpty()) {
      return keys;
    }
    try (Batches batches = new Batches(database)) {
      return database.inTransaction(
          () -> lockedBeside(BoundRow.lookUp(batches, sql::lockFree, keys), keys, batches));
    }
  }

  private List<String> lockedBeside(Map<String, BoundRow> free, List<String> keys, Batches batches)
      throws SQLException {
    List<String> others = keys.stream().filter(key -> !free.containsKey(key)).toList();
    return List.copyOf(BoundRow.lookUp(batches, sql::lookUp, others).keySet());
  }

  /**
   * MariaDB may scan the table for many keys, and would then wait for a row that is not asked for.
   */
  private Map<String, BoundRow> lock(List<String> keys, Batches batches) throws SQLException {
    if (!table.contention().isRecent()) {
      return BoundRow.lookUp(batches, sql::lock, keys);
    }
    Map<String, BoundRow> held = BoundRow.lookUp(batches, sql::lockFree, keys);
    held.putAll(BoundRow.lookUp(batches, sql::lock, lockedBeside(held, keys, batches)));
    return held;
  }

  /** Returns the keys of the rows that have been written. */
  private Set<String> exchangeValues(List<StoredRow> rows) throws SQLException {
    try {
      return Set.copyOf(keysOf(commit(() -> exchangeAmongHeld(rows))));
    } catch (SQLException stillRefused) {
      // In a window, the failure may have ended the whole transaction.
      if (database.dialect().faultOf(Database.own(stillRefused)) == Dialect.Fault.TARGET) {
        throw stillRefused;
      }
      return Set.of();
    }
  }

  private List<StoredRow> exchangeAmongHeld(List<StoredRow> rows) throws SQLException {
    List<StoredRow> held;
    try (Batches batches = new Batches(database)) {
      Set<String> keys = lock(keysOf(rows), batches).keySet();
      held = rows.stream().filter(row -> !row.isRemoved() && keys.contains(row.key())).toList();
    }
    if (held.size() < 2) {
      return List.of();
    }
    Parking parking = new Parking(database, sql, table.shape(), table.target().name());
    return parking.isPossible()
        ? new ValueExchange(database, parking, some -> writePage(some).keySet()).apply(held)
        : List.of();
  }

  private static List<StoredRow> without(Set<String> keys, List<StoredRow> rows) {
    return rows.stream().filter(row -> !keys.contains(row.key())).toList();
  }

  private static List<String> keysOf(List<StoredRow> rows) {
    return rows.stream().map(StoredRow::key).toList();
  }

  private <T> T commit(Database.Query<T> statements) throws SQLException {
    Database.Query<T> fenced =
        () -> {
          T result = statements.run();
          table.checkFence().run();
          return result;
        };
    return table.contention().avoid(() -> database.inTransaction(fenced));
  }

  private boolean hasTriggers() throws SQLException {
    return database.dialect().hasTriggers(database, table.target().name());
  }

  /** Under a trigger, even a row that a statement has reported as updated may not be. */
  private Map<String, String> writePage(List<StoredRow> rows) throws SQLException {
    boolean hasTriggers = !rows.isEmpty() && hasTriggers();
    Map<String, List<Value>> before = hasTriggers ? values.read(rows) : Map.of();
    List<StoredRow> left = updateAsASet(rows);
    Map<String, String> refused = writeEach(left);
    List<StoredRow> inDoubt = without(refused.keySet(), hasTriggers ? rows : left);
    if (!haveArrived(inDoubt) || values.anyWasUndone(inDoubt, before)) {
      throw new SkippedWriteException();
    }
    return refused;
  }

  private boolean haveArrived(List<StoredRow> rows) throws SQLException {
    try (Batches batches = new Batches(database)) {
      Map<String, BoundRow> held = BoundRow.lookUp(batches, sql::lookUp, keysOf(rows));
      return rows.stream().allMatch(row -> BoundRow.of(row).isReachedBy(held.get(row.key())));
    }
  }

  /** Returns the rows that are left: removals, and those that are new, too old or unwritable. */
  private List<StoredRow> updateAsASet(List<StoredRow> rows) throws SQLException {
    // A refusal is worded best by a row's own statement.
    if (setUpdate.isEmpty() || rows.size() == 1) {
      return rows;
    }
    Set<String> updated =
        setUpdate.get().apply(rows.stream().flatMap(row -> writes.asUpdate(row).stream()).toList());
    return without(updated, rows);
  }

  private Map<String, String> writeEach(List<StoredRow> rows) throws SQLException {
    Map<String, String> refused = new HashMap<>();
    if (rows.isEmpty()) {
      return refused;
    }
    try (Batches batches = new Batches(database)) {
      Map<String, BoundRow> held = lock(keysOf(rows), batches);
      // Rows that the table has go first, so that none is adopted just as its own key returns.
      for (StoredRow row :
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
