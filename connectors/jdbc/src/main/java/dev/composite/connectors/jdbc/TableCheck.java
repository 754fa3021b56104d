package dev.composite.connectors.jdbc;

import dev.composite.config.plan.Plan;
import dev.composite.job.deliver.MappedRows;
import dev.composite.spi.ConnectorException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Finds what would keep a bound table from being written, on a connection that can only read. */
record TableCheck(BoundTable target, Plan plan, MappedRows rows) {
  /** Returns what a job would set up first. */
  String run() {
    if (SqliteDialect.isMissingFile(target.connection().resolve())) {
      return "The job will create the database's file.";
    }
    try (Database database = new Database(target.connection(), true)) {
      try {
        return check(database);
      } catch (SQLException failure) {
        throw database.failure(
            "cannot write the table `" + target.name() + "`",
            failure,
            "Let its user select, insert and update there.");
      }
    }
  }

  static boolean hasRowsOfItsOwn(BoundTable target) {
    if (SqliteDialect.isMissingFile(target.connection().resolve())) {
      return false;
    }
    try (Database database = new Database(target.connection(), true)) {
      try (Statement statement = database.connection().createStatement()) {
        ExistingTable table = new ExistingTable(database, target.name());
        return table.exists()
            && !table.isBound()
            && statement
                .executeQuery(
                    "SELECT 1 FROM " + database.dialect().quoteTable(target.name()) + " LIMIT 1")
                .next();
      } catch (SQLException failure) {
        throw database.failure(
            "cannot read the table `" + target.name() + "`", failure, "Let its user select there.");
      }
    }
  }

  private String check(Database database) throws SQLException {
    TableSetup setup = new TableSetup(database, plan, target, rows);
    List<String> lacking =
        database.dialect().lackingGrants(database, target, setup.table().exists());
    if (!lacking.isEmpty()) {
      throw ConnectorException.misconfigured(
          "The user of connection `%s` lacks a right. Have someone who may do so run: %s;"
              .formatted(target.connection().name(), String.join("; ", lacking)));
    }
    if (!setup.table().exists()) {
      return "The job will create the table.";
    }
    return setup.addsColumns()
        ? "The job will add columns to the table, which its user must be allowed to."
        : "";
  }
}
