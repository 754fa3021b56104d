package dev.composite.operators.gate;

import dev.composite.operators.codec.Codec;
import dev.composite.operators.flow.Update;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.util.function.Consumer;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/** What leaves the gate: the updates of a cut, and then word that one subtask has sent them all. */
public sealed interface Release {
  TypeInformation<Release> TYPE = new ReleaseCodec().typeInformation(Release.class);

  /** Of several updates to one key in a cut, the last stands. */
  record Updates(long cut, Packed packed) implements Release {
    public void forEach(Consumer<Update> visitor) {
      Update.FORMAT.forEach(packed, visitor);
    }
  }

  /** Some of the rows that a review holds, to be shown and not published. */
  record HeldSample(Updates held) implements Release {}

  /** The cut is complete once this has come from each of the gate's subtasks. */
  record End(Verdict verdict, int subtasks) implements Release {}

  final class ReleaseCodec implements Codec<Release> {
    private static final int BATCH = 0;
    private static final int END = 1;
    private static final int SAMPLE = 2;

    @Override
    public void write(Release release, Packer packer) {
      if (release instanceof End end) {
        packer.writeByte(END);
        Verdict.FORMAT.write(end.verdict(), packer);
        packer.writeLong(end.subtasks());
      } else if (release instanceof HeldSample sample) {
        packer.writeByte(SAMPLE);
        write(sample.held(), packer);
      } else if (release instanceof Updates batch) {
        packer.writeByte(BATCH);
        packer.writeLong(batch.cut());
        packer.writePacked(batch.packed());
      }
    }

    @Override
    public Release read(Unpacker unpacker) {
      return switch (unpacker.readByte()) {
        case END -> new End(Verdict.FORMAT.read(unpacker), unpacker.readInt());
        case SAMPLE -> new HeldSample((Updates) read(unpacker));
        default -> new Updates(unpacker.readLong(), unpacker.readPacked());
      };
    }
  }
}
