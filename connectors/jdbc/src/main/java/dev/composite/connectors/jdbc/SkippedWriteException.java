package dev.composite.connectors.jdbc;

import java.sql.SQLException;

/** The database has accepted a statement, and yet its table does not have the row. */
final class SkippedWriteException extends SQLException {
  private static final long serialVersionUID = 1;

  SkippedWriteException() {
    super("a trigger, a rule or a policy skipped or undid its write");
  }

  /** As {@link Dialect#faultOf}, which knows only the database's own failures. */
  static Dialect.Fault faultOf(SQLException failure, Dialect dialect) {
    return failure instanceof SkippedWriteException
        ? Dialect.Fault.ROW
        : dialect.faultOf(Database.own(failure));
  }
}
