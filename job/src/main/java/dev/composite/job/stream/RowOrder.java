package dev.composite.job.stream;

import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import java.io.IOException;

/**
 * Keyed by the row, it drops a mutation that a later one has overtaken. That happens when a row
 * comes under several message keys, since the {@link Changelog} keeps order only within each.
 */
public final class RowOrder extends MutationFunction {
  private static final long serialVersionUID = 1;

  @Override
  public String keyOf(Mutation mutation) {
    return mutation.key();
  }

  @Override
  void apply(Mutation mutation) throws IOException {
    Stamp stamp = Stamp.of(mutation);
    Packed last = recall(mutation.key());
    if (last != null && stamp.isBefore(Stamp.read(last.unpack()))) {
      return;
    }
    Packed packed = stamp.write(new Packer()).pack();
    if (stamp.hasRow()) {
      remember(packed);
    } else {
      rememberRemoval(packed);
    }
    ports.emit(mutation);
  }
}
