package dev.composite.operators.join;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.StagePlan;
import dev.composite.operators.flow.Change;
import dev.composite.operators.flow.JoinedRowReader;
import dev.composite.operators.flow.Router;
import dev.composite.operators.runtime.ChangeFunction;
import dev.composite.operators.runtime.Initializer;
import dev.composite.operators.runtime.Ports;
import dev.composite.packed.Packed;
import java.util.List;

/** One link of the join chain. It takes the rows so far, and the sources that it adds. */
public abstract class StageFunction extends ChangeFunction<Change> {
  private static final long serialVersionUID = 1;

  final Plan plan;
  final int index;

  transient KeyFindings findings;
  private transient Router router;
  private transient JoinedRowReader reader;

  StageFunction(Plan plan, int index) {
    this.plan = plan;
    this.index = index;
  }

  @Override
  @Initializer
  public void connect(Ports<Change> operatorPorts) {
    super.connect(operatorPorts);
    router = new Router(plan);
    reader = router.readerFor(index + 1);
    findings = new KeyFindings(plan, index, ports);
  }

  StagePlan stage() {
    return plan.stages().get(index);
  }

  /**
   * Passes on what needs no join, which is summaries and rows that match nothing, and leaves the
   * rest in the list.
   */
  void passUnjoined(List<Change> changes) {
    for (Change change : changes) {
      if (change.summary() != null) {
        ports.emit(
            new Change(change.key(), Change.UNMATCHABLE, null, change.summary(), change.weight()));
      }
      if (change.isUnmatchable() && change.row() != null) {
        pass(change.row(), change.weight());
      }
    }
    changes.removeIf(Change::isUnmatchable);
  }

  /** Sends a row to the next stage, or to the projection. */
  void pass(Packed joined, int weight) {
    Change next = router.route(index + 1, 0, reader.read(joined), joined, null, weight);
    if (next != null) {
      ports.emit(next);
    }
  }
}
