package dev.composite.job.publish;

import dev.composite.job.poll.ReadOptions;
import dev.composite.store.JobScope;
import dev.composite.store.Store;
import dev.composite.store.StoredComposite;
import dev.composite.store.publish.Retention;
import dev.composite.store.rows.Fold;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Folds a running job's log into the rows that people query, and thins it, on a thread beside the
 * writer's. Under load it rests between folds, so that each nets many versions into one write.
 */
final class Folder implements AutoCloseable {
  private static final int REST_PER_FOLD = 20;

  /** What the lag is kept short of its limit by, as a fold may take longer than the last. */
  private static final Duration MARGIN = Duration.ofSeconds(5);

  private static final Duration BETWEEN_THINNINGS = Duration.ofSeconds(15);
  private static final Duration TIME_TO_STOP = Duration.ofSeconds(5);

  private final ReadOptions options;
  private final String id;
  private final Consumer<Throwable> onFailure;
  private final Clock clock;
  private @Nullable Thread thread;
  private volatile Instant nextFold = Instant.MIN;
  private volatile boolean closing;
  private Instant nextThinning;
  private long thinnedVersion;

  Folder(ReadOptions options, String id, Consumer<Throwable> onFailure) {
    this.options = options;
    this.id = id;
    this.onFailure = onFailure;
    clock = options.clock();
    nextThinning = clock.instant().plus(BETWEEN_THINNINGS);
  }

  /**
   * Starts whatever is due, unless it is at work. A table is quiet if its last window was empty.
   */
  void tend(StoredComposite table, boolean isQuiet) {
    Instant now = clock.instant();
    boolean folds =
        table.isFoldBehind() && (isQuiet || table.isFoldAwaited() || now.isAfter(nextFold));
    boolean thins = table.version() != thinnedVersion && now.isAfter(nextThinning);
    if ((!folds && !thins) || (thread != null && thread.isAlive())) {
      return;
    }
    if (thins) {
      thinnedVersion = table.version();
      nextThinning = now.plus(BETWEEN_THINNINGS);
    }
    thread = new Thread(() -> work(folds, thins), "fold " + id);
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() {
    closing = true;
    if (thread != null) {
      thread.interrupt();
      try {
        thread.join(TIME_TO_STOP.toMillis());
      } catch (InterruptedException stopping) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void work(boolean folds, boolean thins) {
    try (Store store = options.openStore()) {
      if (folds) {
        Fencing.stopIfFenced(() -> fold(store));
      }
      if (thins) {
        Fencing.stopIfFenced(new Retention(new JobScope(store, id, options.runId()))::apply);
      }
    } catch (RuntimeException | Error failure) {
      if (!closing) {
        onFailure.accept(failure);
      }
    }
  }

  private void fold(Store store) {
    Instant began = clock.instant();
    new Fold(store, id).level();
    Duration cost = Duration.between(began, clock.instant());
    Duration allowed = Fold.LONGEST_LAG.minus(MARGIN).minus(cost);
    nextFold = began.plus(Collections.min(List.of(cost.multipliedBy(REST_PER_FOLD), allowed)));
  }
}
