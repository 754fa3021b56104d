package dev.composite.operators.runtime;

import dev.composite.operators.flow.Update;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** What a {@link Bundling} function needs of its operator when no record is being processed. */
public final class Ports<OUT> {
  private final AbstractStreamOperator<OUT> operator;
  private final Output<StreamRecord<OUT>> output;
  private final boolean restored;

  Ports(AbstractStreamOperator<OUT> operator, Output<StreamRecord<OUT>> output, boolean restored) {
    this.operator = operator;
    this.output = output;
    this.restored = restored;
  }

  /** Whether the state came from a checkpoint. If not, it starts empty. */
  public boolean isRestored() {
    return restored;
  }

  public KeyedStateStore state() {
    return operator.getKeyedStateStore();
  }

  public void selectKey(String key) {
    operator.setCurrentKey(key);
  }

  /** The keys that have a value in a state at this moment. The stream must be closed. */
  public Stream<String> keys(String stateName) {
    return operator.<String>getKeyedStateBackend().getKeys(stateName, VoidNamespace.INSTANCE);
  }

  /** Of the keys from {@link KeyGroups#oneKeyEach}, each subtask leads exactly one. */
  public boolean leads(String key) {
    return KeyGroups.of(key)
        == KeyGroups.ownedBy(operator.getRuntimeContext().getTaskInfo()).getStartKeyGroup();
  }

  public void emit(OUT record) {
    output.collect(new StreamRecord<>(record));
  }

  public void publish(Update update) {
    output.collect(Update.SIDE_OUTPUT, new StreamRecord<>(update));
  }
}
