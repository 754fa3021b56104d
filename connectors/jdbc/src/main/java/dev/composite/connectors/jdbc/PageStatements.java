package dev.composite.connectors.jdbc;

import static dev.composite.connectors.jdbc.TableIndex.lookUp;

import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.spi.RowVersion;
import dev.composite.spi.TargetRow;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Writes a page within the open transaction, by the fewest statements that the database allows, and
 * makes sure that its rows have arrived. A row to be removed is looked up and locked first, so a
 * page that is sent again removes nothing twice.
 */
final class PageStatements {
  private final Database database;
  private final TableDialect dialect;
  private final TableStatements sql;
  private final Contention contention;
  private final ValueComparison values;
  private final RowWrites writes;
  private final Optional<TableDialect.BulkWrites> bulk;
  private final boolean canInsertInBulk;

  PageStatements(Database database, TableStatements sql, Contention contention)
      throws SQLException {
    this.database = database;
    this.sql = sql;
    this.contention = contention;
    dialect = TableDialect.of(database);
    values = new ValueComparison(database, sql);
    writes = new RowWrites(dialect, sql);
    bulk = dialect.bulkWrites(sql);
    canInsertInBulk = bulk.isPresent() && !writes.adopts() && !database.alone(this::hasTriggers);
  }

  static List<TargetRow> without(Set<String> keys, List<TargetRow> rows) {
    return rows.stream().filter(row -> !keys.contains(row.key())).toList();
  }

  static List<String> keysOf(List<TargetRow> rows) {
    return rows.stream().map(TargetRow::key).toList();
  }

  /**
   * Whether other connections may write rows meanwhile. Two could adopt the same row of the app's,
   * and its triggers could lead them to the same rows, in a deadlock on each page.
   */
  boolean allowsOthers() throws SQLException {
    return dialect.hasRowLocks() && !writes.adopts() && !database.alone(this::hasTriggers);
  }

  /** Empty if the database has none. */
  Optional<TableDialect.Staging> staging() {
    return bulk.map(TableDialect.BulkWrites::staging);
  }

  /** Throws a {@link ValueException} if one cannot be written. */
  void stage(String ticket, List<TargetRow> rows) throws SQLException {
    staging().orElseThrow().stage(ticket, rows.stream().map(writes::asNew).toList());
  }

  boolean canInsertInBulk() {
    return canInsertInBulk;
  }

  /** None is looked up. Throws a {@link ValueException} if one cannot be written. */
  void insertInBulk(List<TargetRow> rows) throws SQLException {
    bulk.orElseThrow().insert(rows.stream().map(writes::asNew).toList());
  }

  /**
   * Returns the rows that no statement can write, each key with its reason. Under a trigger, even a
   * row that a statement has reported as updated may not be.
   */
  Map<String, String> write(List<TargetRow> rows) throws SQLException {
    boolean hasTriggers = !rows.isEmpty() && hasTriggers();
    Map<String, List<Value>> before = hasTriggers ? values.read(rows) : Map.of();
    List<TargetRow> left = writeAsSets(rows, hasTriggers);
    Map<String, String> refused = writeEach(left);
    List<TargetRow> inDoubt = without(refused.keySet(), hasTriggers ? rows : left);
    if (!haveArrived(inDoubt) || values.anyWasUndone(inDoubt, before)) {
      throw new SkippedWriteException();
    }
    return refused;
  }

  /**
   * Within a transaction. Returns what the table has of the keys. MariaDB may scan the table for
   * many keys, and would then wait for a row that is not asked for.
   */
  Map<String, RowVersion> lock(List<String> keys) throws SQLException {
    if (!contention.isRecent()) {
      return lookUp(database, sql::lock, keys);
    }
    Map<String, RowVersion> held = lookUp(database, sql::lockFree, keys);
    held.putAll(lookUp(database, sql::lock, lockedBeside(held, keys)));
    return held;
  }

  /** The keys whose rows the app keeps locked. */
  List<String> lockedAmong(List<String> keys) throws SQLException {
    return keys.isEmpty()
        ? keys
        : database.inTransaction(() -> lockedBeside(lookUp(database, sql::lockFree, keys), keys));
  }

  private List<String> lockedBeside(Map<String, RowVersion> free, List<String> keys)
      throws SQLException {
    List<String> others = keys.stream().filter(key -> !free.containsKey(key)).toList();
    return List.copyOf(lookUp(database, sql::lookUp, others).keySet());
  }

  private boolean hasTriggers() throws SQLException {
    return dialect.hasTriggers(sql.target().name());
  }

  private boolean haveArrived(List<TargetRow> rows) throws SQLException {
    Map<String, RowVersion> held = lookUp(database, sql::lookUp, keysOf(rows));
    return rows.stream()
        .map(row -> new RowVersion(row.key(), row.version(), row.removed()))
        .allMatch(sent -> sent.isReachedBy(held.get(sent.key())));
  }

  /**
   * Returns the rows that are left. The app's triggers see each insert and removal in a statement
   * of its own, and after its link-broken record.
   */
  private List<TargetRow> writeAsSets(List<TargetRow> rows, boolean hasTriggers)
      throws SQLException {
    // A refusal is worded best by a row's own statement.
    if (bulk.isEmpty() || rows.size() == 1) {
      return rows;
    }
    TableDialect.BulkWrites sets = bulk.get();
    List<TargetRow> left = without(sets.update(parametersOf(rows, writes::asUpdate)), rows);
    if (hasTriggers) {
      return left;
    }
    if (left.stream().anyMatch(TargetRow::removed) && !dialect.hasTriggers(sql.target().events())) {
      left = without(sets.remove(parametersOf(left, writes::asRemoval)), left);
    }
    boolean mayInsert = !writes.adopts() && left.stream().noneMatch(TargetRow::removed);
    return mayInsert && sets.insertMissing(parametersOf(left, writes::asInsert)) == left.size()
        ? List.of()
        : left;
  }

  private static List<List<@Nullable Object>> parametersOf(
      List<TargetRow> rows, Function<TargetRow, Optional<List<@Nullable Object>>> ofARow) {
    List<List<@Nullable Object>> all = new ArrayList<>(rows.size());
    rows.forEach(row -> ofARow.apply(row).ifPresent(all::add));
    return all;
  }

  private Map<String, String> writeEach(List<TargetRow> rows) throws SQLException {
    Map<String, String> refused = new HashMap<>();
    Map<String, RowVersion> held = lock(keysOf(rows));
    // Rows that the table has go first, so that none is adopted just as its own key returns.
    List<TargetRow> heldFirst = new ArrayList<>(rows);
    heldFirst.sort(Comparator.comparing(row -> !held.containsKey(row.key())));
    try (Batches batches = new Batches(database)) {
      for (TargetRow row : heldFirst) {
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
