package dev.composite.operators.runtime;

import dev.composite.flink.OneInputOperator;
import dev.composite.operators.codec.Codec;
import dev.composite.operators.flow.Batch;
import dev.composite.packed.Packer;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;

/**
 * Sorts records into {@link Batch}s, ahead of a shuffle. It is chained to their maker, and sends
 * all that it has before each barrier. Records keep their order only within an address.
 */
public final class Packager<T> extends OneInputOperator<T, Batch> {
  private static final long serialVersionUID = 1;

  /** Gives a record's address, a small number from zero. */
  public interface Addressing<T> extends ToIntFunction<T>, Serializable {}

  private final Codec<T> codec;
  private final Addressing<T> addressing;
  private final int batchBytes;

  private transient List<OpenBatch> byAddress;

  public Packager(Codec<T> codec, Addressing<T> addressing, Tuning tuning) {
    this.codec = codec;
    this.addressing = addressing;
    batchBytes = tuning.batchBytes();
  }

  @Override
  @Initializer
  public void open() throws Exception {
    super.open();
    byAddress = new ArrayList<>();
  }

  @Override
  protected void process(T record) {
    int address = addressing.applyAsInt(record);
    while (byAddress.size() <= address) {
      byAddress.add(new OpenBatch(byAddress.size()));
    }
    byAddress.get(address).add(record);
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    byAddress.forEach(OpenBatch::send);
  }

  @Override
  public void finish() {
    byAddress.forEach(OpenBatch::send);
  }

  private final class OpenBatch {
    private final int address;
    private final Packer records = new Packer();
    private int count;

    OpenBatch(int address) {
      this.address = address;
    }

    void add(T record) {
      codec.write(record, records);
      count++;
      if (records.size() >= batchBytes) {
        send();
      }
    }

    void send() {
      if (count > 0) {
        emit(new Batch(address, count, records.pack()));
        records.clear();
        count = 0;
      }
    }
  }
}
