package dev.composite.flink;

import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.streaming.api.operators.Triggerable;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * An operator with keyed state, and one input or two of the same type. It selects keys itself, far
 * less often than records come.
 */
public abstract class KeyedOperator<IN, OUT> extends OneInputOperator<IN, OUT>
    implements TwoInputStreamOperator<IN, IN, OUT>, Triggerable<String, VoidNamespace> {
  private static final long serialVersionUID = 1;

  /**
   * No timer is ever set, but checkpoints have this service, and a restored one must be started.
   */
  @Override
  public void open() throws Exception {
    super.open();
    getInternalTimerService("user-timers", VoidNamespaceSerializer.INSTANCE, this);
  }

  @Override
  public final void onEventTime(InternalTimer<String, VoidNamespace> timer) {}

  @Override
  public final void onProcessingTime(InternalTimer<String, VoidNamespace> timer) {}

  @Override
  public final void processElement1(StreamRecord<IN> record) throws Exception {
    process(record.getValue());
  }

  @Override
  public final void processElement2(StreamRecord<IN> record) throws Exception {
    process(record.getValue());
  }

  @Override
  public final boolean hasKeyContext1() {
    return false;
  }

  @Override
  public final boolean hasKeyContext2() {
    return false;
  }
}
