package dev.composite.store.reviews;

import dev.composite.config.gate.Counts;
import dev.composite.config.gate.RemovalCheck;
import dev.composite.config.gate.Shrinkage;
import dev.composite.config.gate.Thresholds;
import dev.composite.store.StatementBatch;
import dev.composite.store.StoredComposite;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** Sets up the checks of removals against a published table, for windows and previews alike. */
public record RemovalChecks(Handle handle, StoredComposite table) {

  /** For what the plan with a fingerprint has made. */
  public RemovalCheck of(String plan, Thresholds thresholds, Counts now, List<String> truncated) {
    List<Shrinkage> shrunk = Shrinkage.find(thresholds, table.rows(), table.state().counts(), now);
    boolean isChecked = shrunk.isEmpty() || thresholds.guardsEdits() || isPublished(plan);
    return new RemovalCheck(
        thresholds.removalShare(),
        truncated,
        thresholds.holdsEmptying() && now.rows() == 0,
        isChecked ? shrunk : List.of());
  }

  private boolean isPublished(String plan) {
    String sql = "SELECT 1 FROM composites WHERE table_id = ? AND published_plan = ?";
    return StatementBatch.exists(handle, sql, table.tableId(), plan);
  }
}
