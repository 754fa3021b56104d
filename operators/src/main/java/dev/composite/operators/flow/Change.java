package dev.composite.operators.flow;

import dev.composite.operators.codec.Codec;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.jspecify.annotations.Nullable;

/**
 * A row being added or retracted on its way to a stage or to the projection. Weights are summed,
 * never applied as "last one wins", since the halves of an update may take different routes.
 *
 * @param key the normalized key of the operator that it goes to
 * @param side the side of the stage that it enters, or {@link #UNMATCHABLE}
 * @param row a {@link JoinedRow}; null once only the summary is left to deliver
 * @param summary a source row's inputs to the roll-ups that need no join
 */
public record Change(
    String key, int side, @Nullable Packed row, @Nullable Packed summary, int weight) {
  /** The row's key matches nothing, so the row passes the stage by without touching its state. */
  public static final int UNMATCHABLE = -1;

  public static final ChangeCodec FORMAT = new ChangeCodec();
  public static final TypeInformation<Change> TYPE = FORMAT.typeInformation(Change.class);

  public boolean isUnmatchable() {
    return side == UNMATCHABLE;
  }

  public static final class ChangeCodec implements Codec<Change> {

    @Override
    public void write(Change change, Packer packer) {
      packer.writeText(change.key);
      packer.writeLong(change.side);
      packer.writeOptional(change.row);
      packer.writeOptional(change.summary);
      packer.writeLong(change.weight);
    }

    @Override
    public Change read(Unpacker unpacker) {
      return new Change(
          unpacker.readText(),
          unpacker.readInt(),
          unpacker.readOptional(),
          unpacker.readOptional(),
          unpacker.readInt());
    }
  }
}
