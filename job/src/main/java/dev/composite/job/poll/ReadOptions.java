package dev.composite.job.poll;

import static java.util.Objects.requireNonNullElse;

import dev.composite.flink.FlinkFailures;
import dev.composite.store.FencedException;
import dev.composite.store.Store;
import dev.composite.store.StoreAddress;
import dev.composite.store.Submission;
import java.io.Serializable;
import org.apache.flink.api.connector.source.Boundedness;
import org.jspecify.annotations.Nullable;

/**
 * How a job reads its sources.
 *
 * @param boundedness bounded to read each source once, as a build does
 * @param previewed in a preview, the real store, which is only read; else null
 * @param submission on a cluster, the job whose start its own tasks record; else null
 * @param lineage of the job that reads, which the fence checks; its job sets it with {@link #in}
 */
public record ReadOptions(
    StoreAddress store,
    Boundedness boundedness,
    Freshness freshness,
    @Nullable StoreAddress previewed,
    @Nullable Submission submission,
    String lineage)
    implements Serializable {
  /** How much of what was read before may be used again. */
  public enum Freshness {
    /** Snapshots that are young enough. */
    REUSED,
    /** Only what sources that are read by changes have kept. */
    CURRENT,
    FROM_NOTHING
  }

  public ReadOptions(StoreAddress store, Boundedness boundedness, Freshness freshness) {
    this(store, boundedness, freshness, null, null, "");
  }

  public static ReadOptions forPreview(StoreAddress scratch, StoreAddress real) {
    return new ReadOptions(scratch, Boundedness.BOUNDED, Freshness.REUSED, real, null, "");
  }

  public static ReadOptions forCluster(StoreAddress store, Submission submission) {
    return new ReadOptions(
        store,
        Boundedness.CONTINUOUS_UNBOUNDED,
        Freshness.CURRENT,
        null,
        submission,
        submission.lineage());
  }

  public ReadOptions in(String jobLineage) {
    return new ReadOptions(store, boundedness, freshness, previewed, submission, jobLineage);
  }

  /**
   * Opens the store, in which the job's start is then on record. A job that has been replaced ends
   * for good.
   */
  public Store openStore() {
    Store opened = Store.open(store);
    try {
      if (submission != null) {
        opened.catalog().admit(submission);
      }
      return opened;
    } catch (RuntimeException failure) {
      opened.close();
      throw failure instanceof FencedException ? FlinkFailures.unrecoverable(failure) : failure;
    }
  }

  public boolean isPreview() {
    return previewed != null;
  }

  /** Where other composites and snapshots are read. */
  public StoreAddress realStore() {
    return requireNonNullElse(previewed, store);
  }
}
