package dev.composite.operators.runtime;

import dev.composite.operators.flow.Tally;
import dev.composite.operators.flow.Update;
import dev.composite.operators.state.CachedShelf;
import dev.composite.operators.state.HeapAccount;
import dev.composite.operators.state.KeyGroups;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.heap.HeapKeyedStateBackend;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;

/** What a {@link Bundling} function needs of its operator when no record is being processed. */
public final class Ports<OUT> {
  private final AbstractStreamOperator<OUT> operator;
  private final Output<StreamRecord<OUT>> output;
  private final boolean restored;
  private final CachedShelf shelf;

  Ports(
      AbstractStreamOperator<OUT> operator,
      Output<StreamRecord<OUT>> output,
      boolean restored,
      HeapAccount heap)
      throws Exception {
    shelf =
        new CachedShelf(
            operator.getKeyedStateStore(),
            KeyGroups.ownedBy(operator.getRuntimeContext().getTaskInfo()),
            operator::setCurrentKey,
            heap);
    this.operator = operator;
    this.output = output;
    this.restored = restored;
  }

  /** Whether the state came from a checkpoint. If not, it starts empty. */
  public boolean isRestored() {
    return restored;
  }

  public CachedShelf shelf() {
    return shelf;
  }

  /**
   * For state that is seldom touched. Its key must be selected before each use, as the shelf
   * selects others.
   */
  public KeyedStateStore state() {
    return operator.getKeyedStateStore();
  }

  public void selectKey(String key) {
    operator.setCurrentKey(key);
  }

  /** Visits the keys that have a value in such a state at this moment, each as the current key. */
  public void forEachKey(String stateName, Consumer<String> visitor) {
    KeyedStateBackend<String> backend = operator.getKeyedStateBackend();
    try (Stream<String> keys = backend.getKeys(stateName, VoidNamespace.INSTANCE)) {
      // RocksDB iterates a snapshot. The heap's iterator fails once a key is removed.
      (backend instanceof HeapKeyedStateBackend ? keys.toList().stream() : keys)
          .forEach(
              key -> {
                selectKey(key);
                visitor.accept(key);
              });
    }
  }

  public int subtask() {
    return operator.getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
  }

  public void emit(OUT record) {
    output.collect(new StreamRecord<>(record));
  }

  public <T> void emit(OutputTag<T> side, T record) {
    output.collect(side, new StreamRecord<>(record));
  }

  public void publish(Update update) {
    emit(Update.SIDE_OUTPUT, update);
  }

  public void count(Tally tally) {
    emit(Tally.SIDE_OUTPUT, tally);
  }
}
