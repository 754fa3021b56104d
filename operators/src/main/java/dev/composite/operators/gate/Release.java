package dev.composite.operators.gate;

import dev.composite.operators.codec.Codec;
import dev.composite.operators.codec.Packed;
import dev.composite.operators.codec.Packer;
import dev.composite.operators.codec.Unpacker;
import dev.composite.operators.flow.Update;
import java.util.function.Consumer;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/** What leaves the gate: the updates of a cut, and then word that one subtask has sent them all. */
public sealed interface Release {
  TypeInformation<Release> TYPE = new Format().typeInformation();

  /** Of several updates to one key in a cut, the last stands. */
  record Batch(long cut, Packed packed) implements Release {
    public void forEach(Consumer<Update> visitor) {
      Update.Format format = new Update.Format();
      for (Unpacker unpacker = packed.unpack(); unpacker.hasMore(); ) {
        visitor.accept(format.read(unpacker));
      }
    }
  }

  /** The cut is complete once this has come from each of the gate's subtasks. */
  record End(Verdict verdict, int subtasks) implements Release {}

  final class Format implements Codec<Release> {
    @Override
    public Class<Release> type() {
      return Release.class;
    }

    @Override
    public void write(Release release, Packer packer) {
      packer.writeBoolean(release instanceof End);
      if (release instanceof End end) {
        Verdict.FORMAT.write(end.verdict(), packer);
        packer.writeLong(end.subtasks());
      } else if (release instanceof Batch batch) {
        packer.writeLong(batch.cut());
        packer.writePacked(batch.packed());
      }
    }

    @Override
    public Release read(Unpacker unpacker) {
      return unpacker.readBoolean()
          ? new End(Verdict.FORMAT.read(unpacker), unpacker.readInt())
          : new Batch(unpacker.readLong(), unpacker.readPacked());
    }
  }
}
