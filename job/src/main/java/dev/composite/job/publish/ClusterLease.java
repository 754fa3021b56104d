package dev.composite.job.publish;

import dev.composite.job.poll.ReadOptions;
import dev.composite.store.JobScope;
import dev.composite.store.access.Lease;
import org.jspecify.annotations.Nullable;

/**
 * Tells commands on any machine that a cluster's job keeps the table. Jobs themselves go by the
 * fence, so a later submission needs no lease to take over.
 */
final class ClusterLease implements AutoCloseable {
  private final @Nullable Lease lease;

  ClusterLease(ReadOptions options, String id) {
    lease =
        !options.isOnCluster() || options.store().file().isPresent()
            ? null
            : new Lease(options.store(), id);
  }

  /** From now on, a table without the lease is one whose job has stopped. */
  void take(JobScope job) {
    if (lease != null) {
      renew();
      job.setFollowed(true);
    }
  }

  void renew() {
    if (lease != null) {
      lease.take(Lease.LeaseUse.RUN);
    }
  }

  @Override
  public void close() {
    if (lease != null) {
      lease.close();
    }
  }
}
