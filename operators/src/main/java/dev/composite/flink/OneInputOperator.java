package dev.composite.flink;

import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** An operator that takes and emits plain values, since no record here has a timestamp. */
public abstract class OneInputOperator<IN, OUT> extends AbstractStreamOperator<OUT>
    implements OneInputStreamOperator<IN, OUT> {
  private static final long serialVersionUID = 1;

  protected abstract void process(IN value) throws Exception;

  @Override
  public final void processElement(StreamRecord<IN> record) throws Exception {
    process(record.getValue());
  }

  protected final void emit(OUT value) {
    output.collect(new StreamRecord<>(value));
  }

  protected final OperatorContext<OUT> operatorContext() {
    return new OperatorContext<>(this, output);
  }
}
