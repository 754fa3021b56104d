package dev.composite.flink;

import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperator;
import org.apache.flink.streaming.api.transformations.TwoInputTransformation;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** As a {@link OneInputOperator}, with two inputs. */
public abstract class TwoInputOperator<A, B, OUT> extends AbstractStreamOperator<OUT>
    implements TwoInputStreamOperator<A, B, OUT> {
  private static final long serialVersionUID = 1;

  /** Adds it to a graph with keyed state, which Flink's API gives only if both inputs are keyed. */
  public <K> SingleOutputStreamOperator<OUT> keyedByFirst(
      KeyedStream<A, K> first, DataStream<B> second, String name, TypeInformation<OUT> type) {
    SingleOutputStreamOperator<OUT> added = first.connect(second).transform(name, type, this);
    @SuppressWarnings("unchecked")
    TwoInputTransformation<A, B, OUT> transformation =
        (TwoInputTransformation<A, B, OUT>) added.getTransformation();
    transformation.setStateKeySelectors(first.getKeySelector(), null);
    transformation.setStateKeyType(first.getKeyType());
    return added;
  }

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
