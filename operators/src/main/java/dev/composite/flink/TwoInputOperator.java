package dev.composite.flink;

import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** As a {@link OneInputOperator}, with two inputs. */
public abstract class TwoInputOperator<A, B, OUT> extends AbstractStreamOperator<OUT>
    implements TwoInputStreamOperator<A, B, OUT> {
  private static final long serialVersionUID = 1;

  protected abstract void processFirst(A value);

  protected abstract void processSecond(B value);

  @Override
  public final void processElement1(StreamRecord<A> record) {
    processFirst(record.getValue());
  }

  @Override
  public final void processElement2(StreamRecord<B> record) {
    processSecond(record.getValue());
  }

  protected final void emit(OUT value) {
    output.collect(new StreamRecord<>(value));
  }

  protected final OperatorContext<OUT> operatorContext() {
    return new OperatorContext<>(this, output);
  }
}
