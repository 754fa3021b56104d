package dev.composite.connectors.jdbc;

import dev.composite.job.deliver.Difference;
import dev.composite.job.deliver.Verification;
import dev.composite.store.rows.StoredRow;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** Reads a bound table back. It writes nothing, but has a writer's session, for its time zone. */
record TableVerification(BoundTable target, Verification verification) {

  void run() {
    if (SqliteDialect.isMissingFile(target.connection().resolve())) {
      reportEveryRow();
      return;
    }
    try (Database database = new Database(target.connection(), false)) {
      try {
        compare(database);
      } catch (SQLException failure) {
        throw database.failure(
            "cannot read the table `" + target.name() + "`", failure, "Let its user select there.");
      }
    }
  }

  private void compare(Database database) throws SQLException {
    TableSetup setup = new TableSetup(database, verification.plan(), target, verification.rows());
    if (!Bookkeeping.OF_A_ROW.stream().allMatch(name -> setup.table().find(name).isPresent())) {
      reportEveryRow();
      return;
    }
    TableShape shape = setup.unchanged();
    TableStatements sql = new TableStatements(database, target, shape);
    ValueComparison values = new ValueComparison(database, sql, shape, verification.plan().zone());
    List<String> dropped = setup.missingNames();
    new TableComparison(
            database, sql, values, verification.outbox(), verification.table().version())
        .run(
            dropped.isEmpty() ? TableComparison.Depth.VALUES : TableComparison.Depth.ALL,
            page -> page.forEach(one -> verification.differences().accept(describe(one, dropped))));
  }

  private void reportEveryRow() {
    try (Stream<StoredRow> rows = verification.outbox().all()) {
      rows.forEach(row -> verification.differences().accept(Difference.missing(row.key())));
    }
  }

  private static Difference describe(TableComparison.Mismatch mismatch, List<String> dropped) {
    String key = mismatch.row().key();
    BoundRow held = mismatch.held();
    if (held == null || held.removed()) {
      return new Difference(
          key, Difference.Kind.MISSING, List.of(), held == null ? 0 : held.version());
    }
    if (mismatch.row().isRemoved()) {
      return Difference.extra(key, held.version());
    }
    List<String> columns = dropped.isEmpty() ? mismatch.columns() : dropped;
    return Difference.changed(
        key, columns.isEmpty() ? List.of(Bookkeeping.VERSION) : columns, held.version());
  }
}
