package dev.composite.store.activity;

import java.util.Optional;

/** What is known of composites' jobs apart from the store, which a failing job may not reach. */
public interface Jobs {
  /** Whether a job or a build is working on the composite. */
  boolean isBusy(String id);

  /** Why its job on this machine has failed, until that has caught up again. */
  Optional<String> failure(String id);
}
