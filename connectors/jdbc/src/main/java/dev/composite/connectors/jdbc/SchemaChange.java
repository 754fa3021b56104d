package dev.composite.connectors.jdbc;

import java.sql.SQLException;

/**
 * A statement that sets a bound table up.
 *
 * @param isConcurrent whether it holds up no writer, and for that waits for every open transaction
 *     and cannot be in one
 */
record SchemaChange(String sql, boolean isConcurrent) {
  SchemaChange(String sql) {
    this(sql, false);
  }

  void apply(Database database) throws SQLException {
    database.changeSchema(
        isConcurrent ? () -> database.execute(sql) : () -> database.executeAlone(sql));
  }
}
