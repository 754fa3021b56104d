package dev.composite.operators.runtime;

import dev.composite.flink.OperatorContext;
import dev.composite.operators.flow.Tally;
import dev.composite.operators.flow.Update;
import dev.composite.operators.state.CachedShelf;
import dev.composite.operators.state.HeapAccount;
import dev.composite.operators.state.KeyGroups;

/** What a {@link Bundling} function needs of its operator when no record is being processed. */
public final class Ports<OUT> extends OperatorContext<OUT> {
  private final boolean restored;
  private final Tuning tuning;
  private final CachedShelf shelf;

  Ports(OperatorContext<OUT> operator, boolean restored, HeapAccount heap, Tuning tuning)
      throws Exception {
    super(operator);
    this.restored = restored;
    this.tuning = tuning;
    shelf = new CachedShelf(state(), KeyGroups.ownedBy(task()), this::selectKey, heap);
  }

  public Tuning tuning() {
    return tuning;
  }

  /** Whether the state came from a checkpoint. If not, it starts empty. */
  public boolean isRestored() {
    return restored;
  }

  public CachedShelf shelf() {
    return shelf;
  }

  public int subtask() {
    return task().getIndexOfThisSubtask();
  }

  public void publish(Update update) {
    emit(Update.SIDE_OUTPUT, update);
  }

  public void count(Tally tally) {
    emit(Tally.SIDE_OUTPUT, tally);
  }
}
