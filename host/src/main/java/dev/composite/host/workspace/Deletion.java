package dev.composite.host.workspace;

import dev.composite.config.workspace.Workspace;
import dev.composite.host.Host;
import dev.composite.host.failure.Refusal;
import dev.composite.host.local.Home;
import dev.composite.host.local.TableLocks;
import dev.composite.host.supervise.JobStarter;
import dev.composite.store.Store;
import dev.composite.store.StoredComposite;
import dev.composite.store.access.Lease;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Removes all that is stored for a composite. Its sources and its targets stay. */
public record Deletion(Host host) {
  private static final Duration JOB_STOPS_WITHIN = Duration.ofSeconds(30);
  private static final Duration GLANCE = Duration.ofMillis(100);

  /** Refuses unless all of the selected composites, which have these ids, may go now. */
  public void requireUnused(Workspace workspace, List<String> ids, Optional<Store> store)
      throws IOException {
    TableLocks locks = host.home().locks();
    Map<String, StoredComposite> stored = store.map(open -> open.catalog().all()).orElse(Map.of());
    DeletionCheck check = new DeletionCheck(workspace, workspace.selected(), stored, locks);
    for (String id : ids) {
      locks.refuseIfHeld(id);
      check.requireUnused(id);
    }
  }

  /** Returns whether anything was stored. */
  public boolean delete(String id, Store store) throws IOException, InterruptedException {
    Home home = host.home();
    try (TableLocks.HeldLocks lock = home.locks().acquire(id, Lease.LeaseUse.BUILD)) {
      new JobStarter(host, store).releaseLogs(id, Set.of());
      home.checkpoints(id).deleteAll();
      return store.catalog().delete(id);
    }
  }

  /** For a composite whose definition has just gone, which makes its job stop. */
  void deleteOnceStopped(String id) throws IOException, InterruptedException {
    Instant deadline = host.clock().instant().plus(JOB_STOPS_WITHIN);
    while (host.home().locks().isHeld(id)) {
      if (host.stop().await(GLANCE) || host.clock().instant().isAfter(deadline)) {
        throw Refusal.conflict(
            "The definition of "
                + id
                + " is deleted, but a job is still working on it, so its rows stay in the store.");
      }
    }
    try (Store store = host.openStore()) {
      delete(id, store);
    }
  }
}
