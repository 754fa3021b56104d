package dev.composite.job.deliver;

import dev.composite.store.StoredComposite;
import java.io.IOException;
import java.util.function.BooleanSupplier;

/** How the {@link Reconciler} brings one open writer's target level, and keeps it so. */
sealed interface ReconcileStrategy permits IndexStrategy, MessageStrategy, ListingStrategy {
  /**
   * Finds out what the target holds, and removes nothing yet. Returns its highest version, or 0 if
   * it does not say.
   *
   * @param isMending whether someone has found it to differ, and asked for a mend
   */
  long survey(StoredComposite table, boolean isMending) throws IOException;

  /** How many live rows a target has that this store never wrote. */
  long rowCount();

  /**
   * Sends what the target lacks, or sets its progress back so that the window does. Returns how
   * many rows it is known to have lost.
   */
  long catchUp(StoredComposite table);

  /** The work has another strategy bring the target level, and take this one's place. */
  void beforeWindow(StoredComposite table, Runnable level);

  /** As {@link #beforeWindow}. The work returns whether the target had lost anything. */
  default void afterWindow(StoredComposite table, BooleanSupplier level) {}
}
