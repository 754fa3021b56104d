package dev.composite.job.deliver;

import dev.composite.config.table.Status;
import dev.composite.store.StoredComposite;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A target with a later version than the store's was written before the store was restored, and
 * must not be set back. The job's next version is later again, as it comes from the clock. If none
 * comes while the table is up to date, the sources are as the store has them.
 */
final class StoreRestoreWait {
  private static final Logger LOG = LoggerFactory.getLogger(StoreRestoreWait.class);

  /** How long a job that was restored with its store gets to read what it has missed. */
  private static final Duration TIME_TO_CATCH_UP = Duration.ofSeconds(30);

  private final String target;
  private final Clock clock;
  private long awaited;
  private Instant until = Instant.MAX;

  StoreRestoreWait(String target, Clock clock) {
    this.target = target;
    this.clock = clock;
  }

  void saw(long newestInTarget) {
    awaited = newestInTarget;
  }

  boolean isWaiting(StoredComposite table) {
    Instant now = clock.instant();
    if (awaited <= table.version() || awaited > now.toEpochMilli()) {
      until = Instant.MAX;
      return false;
    }
    if (until.equals(Instant.MAX)) {
      LOG.warn("{}: it is newer than the store, and is left as it is", target);
    }
    if (until.equals(Instant.MAX) || table.state().status() != Status.UP_TO_DATE) {
      until = now.plus(TIME_TO_CATCH_UP);
    }
    return now.isBefore(until);
  }
}
