package dev.composite.store;

import org.jdbi.v3.core.ConnectionFactory;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.statement.ColonPrefixSqlParser;
import org.jdbi.v3.core.statement.SqlParser;

/** Opens the store's Jdbi handles. */
final class Handles {
  /** It remembers each statement, so a new connection does not parse them all again. */
  private static final SqlParser PARSER = new ColonPrefixSqlParser();

  private Handles() {}

  static Handle open(ConnectionFactory connections) {
    return Jdbi.create(connections).setSqlParser(PARSER).open();
  }
}
