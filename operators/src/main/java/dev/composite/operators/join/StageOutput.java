package dev.composite.operators.join;

import dev.composite.operators.flow.Change;
import dev.composite.operators.flow.JoinedRow;
import dev.composite.operators.flow.Router;
import dev.composite.operators.runtime.Ports;
import dev.composite.packed.Packed;

/** Sends what leaves a stage to the next one, or to the projection. */
record StageOutput(Router router, int stage, Ports<Change> ports) {
  /** A summary needs no join, and nor does a row that matches nothing. */
  void passUnjoined(Change change) {
    if (change.summary() != null) {
      ports.emit(
          new Change(change.key(), Change.UNMATCHABLE, null, change.summary(), change.weight()));
    }
    if (change.isUnmatchable() && change.row() != null) {
      pass(change.row(), change.weight());
    }
  }

  void pass(Packed joined, int weight) {
    Change next = router.route(stage + 1, 0, JoinedRow.unpack(joined), joined, null, weight);
    if (next != null) {
      ports.emit(next);
    }
  }
}
