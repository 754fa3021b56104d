package dev.composite.connectors.jdbc;

import static dev.composite.connectors.jdbc.PageStatements.keysOf;
import static dev.composite.connectors.jdbc.PageStatements.without;

import dev.composite.config.value.ValueException;
import dev.composite.spi.Bisection;
import dev.composite.spi.DeliveryContext;
import dev.composite.spi.RowIndex;
import dev.composite.spi.RowWriter;
import dev.composite.spi.SharedTarget;
import dev.composite.spi.TargetRow;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Writes pages of rows to a bound table through one connection, a transaction or a savepoint each.
 * A page that the database refuses is halved until the rows at fault stand alone, so the others
 * flow, whether a constraint is checked at once or at the commit.
 *
 * <p>Flink's JDBC sink cannot report a refused row, nor keep a removal and its record in one
 * transaction, and its dialects neither escape names nor know SQLite.
 */
record TableWriter(
    Database database,
    TableStatements sql,
    PageStatements pages,
    Contention contention,
    DeliveryContext context)
    implements RowWriter {
  private static final int TRIES_UNDER_CONTENTION = 2;
  private static final String LOCKED = "another transaction keeps it locked";

  /** A page's refused rows, and those among them whose value another row may have. */
  private record PageRefusals(Map<String, String> reasons, List<TargetRow> duplicates) {}

  @Override
  public Optional<RowIndex> index() {
    return Optional.of(
        new TableIndex(
            database, sql, List.of(), failure -> sql.target().cannotWrite(database, failure)));
  }

  @Override
  public String format(String columns) {
    return columns + sql.shape().layout().zone() + sql.shape().notations();
  }

  @Override
  public WriteMode mode() {
    return sql.target().atomic() ? WriteMode.ATOMIC : WriteMode.SERIAL;
  }

  @Override
  public void inTransaction(Runnable window) {
    Database.SqlWork fenced =
        () -> {
          window.run();
          context.checkFence();
        };
    try {
      contention.keepWhole(() -> database.asOneTransaction(fenced));
    } catch (SQLException failure) {
      throw sql.target().cannotWrite(database, failure);
    }
  }

  @Override
  public Optional<SharedTarget.Sharing> share(long rows) {
    try {
      if (contention.isRecent() || !pages.allowsOthers()) {
        return Optional.empty();
      }
    } catch (SQLException failure) {
      throw sql.target().cannotWrite(database, failure);
    }
    String invitation = sql.insert();
    return sql.target().atomic()
        ? pages.staging().flatMap(staging -> StagedWindow.of(database, staging, invitation, rows))
        : Optional.of(() -> invitation);
  }

  /** A bulk insert cannot say which row it has refused, so such a page goes by statements. */
  @Override
  public Map<String, String> load(List<TargetRow> page) {
    if (!pages.canInsertInBulk()) {
      return write(page);
    }
    try {
      return commit(
          () -> {
            pages.insertInBulk(page);
            return Map.of();
          });
    } catch (SQLException | ValueException unnamedRow) {
      return write(page);
    }
  }

  @Override
  public Map<String, String> write(List<TargetRow> page) {
    PageRefusals refused = new PageRefusals(new HashMap<>(), new ArrayList<>());
    Set<String> leftOut = contention.leftOut();
    List<String> lockedBefore = keysOf(page).stream().filter(leftOut::contains).toList();
    lockedBefore.forEach(leftOut::remove);
    try {
      writeAround(pages.lockedAmong(lockedBefore), page, refused);
      List<TargetRow> duplicates = List.copyOf(refused.duplicates());
      Set<String> exchanged = duplicates.size() > 1 ? exchangeValues(duplicates) : Set.of();
      if (!exchanged.isEmpty()) {
        keysOf(duplicates).forEach(refused.reasons()::remove);
        write(without(exchanged, duplicates), TRIES_UNDER_CONTENTION, refused);
      }
      return refused.reasons();
    } catch (SQLException failure) {
      throw sql.target().cannotWrite(database, failure);
    }
  }

  private void writeAround(List<String> locked, List<TargetRow> rows, PageRefusals refused)
      throws SQLException {
    if (!locked.isEmpty()) {
      contention.note();
      contention.leftOut().addAll(locked);
      locked.forEach(key -> refused.reasons().put(key, LOCKED));
    }
    write(without(refused.reasons().keySet(), rows), TRIES_UNDER_CONTENTION, refused);
  }

  private void write(List<TargetRow> rows, int tries, PageRefusals refused) throws SQLException {
    Bisection.write(
        rows,
        some -> attempt(some, tries, refused),
        (row, failure) -> {
          refused.reasons().put(row.key(), String.valueOf(Database.plain(failure).getMessage()));
          if (failure instanceof SkippedWriteException
              || TableDialect.of(database).isDuplicate(Database.own(failure))) {
            refused.duplicates().add(row);
          }
        });
  }

  /** Returns a failure that halving may pin on a row. */
  private Optional<SQLException> attempt(List<TargetRow> rows, int tries, PageRefusals refused)
      throws SQLException {
    try {
      refused.reasons().putAll(commit(() -> pages.write(rows)));
      return Optional.empty();
    } catch (SQLException failure) {
      return switch (SkippedWriteException.faultOf(failure, database.dialect())) {
        case TARGET -> throw failure;
        case CONTENTION -> meetLock(rows, tries, refused, failure);
        case ROW -> Optional.of(failure);
      };
    }
  }

  private Optional<SQLException> meetLock(
      List<TargetRow> rows, int tries, PageRefusals refused, SQLException failure)
      throws SQLException {
    contention.note();
    database.executeAlone(sql.writeNothing()); // Fails if the whole table is locked.
    if (database.isInTransaction()) {
      contention.meetInWindow(failure);
    } else if (tries > 1) {
      write(rows, tries - 1, refused);
      return Optional.empty();
    }
    List<String> locked = pages.lockedAmong(keysOf(rows));
    if (locked.isEmpty()) {
      return Optional.of(failure); // The lock is on a unique value, or in another table.
    }
    writeAround(locked, rows, refused);
    return Optional.empty();
  }

  /** Returns the keys of the rows that have been written. */
  private Set<String> exchangeValues(List<TargetRow> rows) throws SQLException {
    try {
      return Set.copyOf(keysOf(commit(() -> new ValueExchange(database, sql, pages).apply(rows))));
    } catch (SQLException stillRefused) {
      // In a window, the failure may have ended the whole transaction.
      if (database.dialect().faultOf(Database.own(stillRefused)) == Dialect.Fault.TARGET) {
        throw stillRefused;
      }
      return Set.of();
    }
  }

  private <T> T commit(Database.Query<T> statements) throws SQLException {
    Database.Query<T> fenced =
        () -> {
          T result = statements.run();
          context.checkFence();
          return result;
        };
    return database.inTransaction(fenced);
  }
}
