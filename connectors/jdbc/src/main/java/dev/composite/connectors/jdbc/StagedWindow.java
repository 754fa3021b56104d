package dev.composite.connectors.jdbc;

import dev.composite.spi.SharedTarget;
import java.sql.SQLException;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A large window of a table that takes each in one transaction. Connections cannot share one, so
 * the others stage their shares in the database, and this one has the server merge them.
 */
record StagedWindow(Database database, TableDialect.Staging staging, String invitation)
    implements SharedTarget.Sharing {
  private static final Logger LOG = LoggerFactory.getLogger(StagedWindow.class);

  /** Fewer are soon sent alone, and need no further table in the app's database. */
  private static final int LEAST_ROWS = 20_000;

  /** Empty if the window is small, or the user may not stage it. */
  static Optional<SharedTarget.Sharing> of(
      Database database, TableDialect.Staging staging, String invitation, long rows) {
    try {
      return rows >= LEAST_ROWS && staging.prepare()
          ? Optional.of(new StagedWindow(database, staging, invitation))
          : Optional.empty();
    } catch (SQLException refused) {
      LOG.debug("A window cannot be staged, for SQL state {}", refused.getSQLState());
      return Optional.empty();
    }
  }

  /** A merge cannot say which row it has refused, so such a share goes by pages. */
  @Override
  public boolean adopt(String ticket, long rows, boolean isLoad) {
    try {
      return database.inTransaction(
          () -> {
            if (staging.merge(ticket, isLoad) != rows) {
              throw new SkippedWriteException();
            }
            return true;
          });
    } catch (SQLException refused) {
      LOG.info("A share cannot be merged, for SQL state {}", refused.getSQLState());
      return false;
    }
  }

  @Override
  public void close() {
    discard(staging);
  }

  /** Also for what a job that was killed has left. */
  static void discard(TableDialect.Staging staging) {
    try {
      staging.clear();
    } catch (SQLException lost) {
      LOG.debug("What was staged is left to the next connection");
    }
  }
}
