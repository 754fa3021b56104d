package dev.composite.connectors.kafka;

import dev.composite.operators.flow.Parcel;
import dev.composite.operators.runtime.Bundling;
import dev.composite.operators.runtime.Initializer;
import dev.composite.operators.runtime.Ports;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.io.IOException;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/**
 * Keyed by the row, it drops an edit that a later one has overtaken. That happens when a row comes
 * under several message keys, since the {@link Changelog} keeps order only within each.
 */
final class RowOrder extends KeyedProcessFunction<String, Parcel, Edit> implements Bundling<Edit> {
  private static final long serialVersionUID = 1;

  private transient EditMemory memory;

  @Initializer
  @Override
  public void connect(Ports<Edit> ports) {
    memory = new EditMemory(ports, getRuntimeContext());
  }

  @Override
  public void processElement(Parcel edits, Context context, Collector<Edit> output)
      throws IOException {
    for (Unpacker unpacker = edits.records().unpack(); unpacker.hasMore(); ) {
      apply(Edit.FORMAT.read(unpacker), output);
    }
  }

  @Override
  public void restate() {}

  @Override
  public void endWindow() {}

  private void apply(Edit edit, Collector<Edit> output) throws IOException {
    Stamp stamp = Stamp.of(edit);
    Packed last = memory.recall(edit.key());
    if (last != null && stamp.isBefore(Stamp.read(last.unpack()))) {
      return;
    }
    Packed packed = stamp.write(new Packer()).pack();
    if (stamp.hasRow()) {
      memory.remember(packed);
    } else {
      memory.rememberRemoval(packed);
    }
    output.collect(edit);
  }
}
