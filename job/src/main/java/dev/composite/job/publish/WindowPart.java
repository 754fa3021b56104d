package dev.composite.job.publish;

import dev.composite.operators.codec.Codec;
import dev.composite.operators.gate.Verdict;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import dev.composite.store.log.SealedSegment;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/**
 * What the store's writer is sent: a window's segments from the gate, and the monitor's verdict.
 */
public sealed interface WindowPart {
  TypeInformation<WindowPart> TYPE = new WindowPartCodec().typeInformation(WindowPart.class);

  record Sealed(SealedSegment segment) implements WindowPart {}

  record Decided(Verdict verdict) implements WindowPart {}

  final class WindowPartCodec implements Codec<WindowPart> {
    @Override
    public void write(WindowPart part, Packer packer) {
      packer.writeBoolean(part instanceof Sealed);
      if (part instanceof Sealed sealed) {
        sealed.segment().write(packer);
      } else if (part instanceof Decided decided) {
        Verdict.FORMAT.write(decided.verdict(), packer);
      }
    }

    @Override
    public WindowPart read(Unpacker unpacker) {
      return unpacker.readBoolean()
          ? new Sealed(SealedSegment.read(unpacker))
          : new Decided(Verdict.FORMAT.read(unpacker));
    }
  }
}
