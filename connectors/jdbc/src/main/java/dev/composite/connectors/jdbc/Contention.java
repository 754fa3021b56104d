package dev.composite.connectors.jdbc;

import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;

/** How the writer of a table deals with locks that others hold. */
final class Contention {
  private static final Duration REMEMBERED_FOR = Duration.ofMinutes(1);

  /** How long a window is tried whole, before the rows that are locked are left out of it. */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  /** Enough to halve a page down to a row or two. Beyond it, the lock is on no single row. */
  private static final int MOST_WAITS_OF_A_WINDOW = 30;

  /** Undoes a window, which frees the rows that the app may be waiting for in turn. */
  private static final class StartAgain extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final Clock clock;
  private final Set<String> leftOut = new HashSet<>();
  private Instant until = Instant.MIN;
  private Instant endOfPatience = Instant.MAX;
  private int waits;

  Contention(Clock clock) {
    this.clock = clock;
  }

  void note() {
    until = clock.instant().plus(REMEMBERED_FOR);
  }

  boolean isRecent() {
    return clock.instant().isBefore(until);
  }

  /** The keys of the rows that were locked when they were last tried, so that none waits again. */
  Set<String> leftOut() {
    return leftOut;
  }

  /** Runs a window's one transaction, and again whenever {@link #meetInWindow} says so. */
  void keepWhole(Database.SqlWork window) throws SQLException {
    endOfPatience = Instant.MAX;
    waits = 0;
    while (true) {
      try {
        window.run();
        return;
      } catch (StartAgain locked) {
        // The failed statement has done the waiting.
      }
    }
  }

  /** Returns only if the window has waited long enough, and should go on without some rows. */
  void meetInWindow(SQLException lock) throws SQLException {
    if (endOfPatience.equals(Instant.MAX)) {
      endOfPatience = clock.instant().plus(PATIENCE);
    }
    if (clock.instant().isBefore(endOfPatience)) {
      throw new StartAgain();
    }
    if (++waits > MOST_WAITS_OF_A_WINDOW) {
      throw lock;
    }
  }
}
