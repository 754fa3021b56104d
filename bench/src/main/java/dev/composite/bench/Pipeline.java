package dev.composite.bench;

import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;

/** A contender at work, from the chain's topics to a destination. */
interface Pipeline extends AutoCloseable {
  /** Throws if it has failed or restarted, since such a run would measure nothing. */
  void check() throws Exception;

  /** The age of the oldest version that its own store's rows lack. Zero if it has no store. */
  default Duration storeLag() throws SQLException {
    return Duration.ZERO;
  }

  @Override
  void close() throws ExecutionException, SQLException;
}
