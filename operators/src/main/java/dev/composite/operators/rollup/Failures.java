package dev.composite.operators.rollup;

import dev.composite.config.value.Value;
import dev.composite.operators.codec.Packer;
import dev.composite.operators.codec.Unpacker;
import dev.composite.operators.state.Bag;
import dev.composite.operators.state.KeyState;
import org.jspecify.annotations.Nullable;

/** Why rows failed to give one cell a value. A cause leaves with the last row that had it. */
final class Failures {
  private final Bag causes;

  Failures(KeyState state, Unpacker unpacker) {
    causes = new Bag(state, unpacker);
  }

  void write(Packer packer) {
    causes.write(packer);
  }

  void add(String cause, int weight) {
    Packer packer = new Packer();
    packer.writeText(cause);
    causes.add(packer.pack(), weight);
  }

  Value.@Nullable Failure first() {
    return causes.isEmpty() ? null : new Value.Failure(causes.first().unpack().readText());
  }
}
