package dev.composite.operators.flow;

import static java.util.Objects.requireNonNull;

import dev.composite.operators.codec.KeyedCodec;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.jspecify.annotations.Nullable;

/**
 * A row being added or retracted on its way to a stage or to the projection. Weights are summed,
 * never applied as "last one wins", since the halves of an update may take different routes.
 *
 * @param key the normalized key of the operator that it goes to
 * @param side the side of the stage that it enters, or {@link #UNMATCHABLE}
 * @param row a {@link JoinedRow}; null once only the summary is left to deliver
 * @param summary a source row's inputs to the roll-ups that need no join or, from a combiner, what
 *     all the rows of the weight add up to
 * @param capitals of a stage's key, see {@link Capitals}
 */
public record Change(
    String key,
    int side,
    @Nullable Packed row,
    @Nullable Packed summary,
    int weight,
    long capitals) {
  /** The row's key matches nothing, so the row passes the stage by without touching its state. */
  public static final int UNMATCHABLE = -1;

  public static final ChangeCodec FORMAT = new ChangeCodec();
  public static final TypeInformation<Change> TYPE = FORMAT.typeInformation(Change.class);

  public Change(String key, int side, @Nullable Packed row, @Nullable Packed summary, int weight) {
    this(key, side, row, summary, weight, 0);
  }

  public boolean isUnmatchable() {
    return side == UNMATCHABLE;
  }

  public boolean undoes(Change other) {
    return equals(
        new Change(other.key, other.side, other.row, other.summary, -other.weight, capitals));
  }

  /**
   * Sums the changes to each row of one key, so that one which came and went costs nothing.
   * Removals go first, or rows that are coming would meet rows that are going. It reorders the
   * list, all of whose changes have a row, and does not sum their summaries.
   */
  public static void forEachNet(List<Change> changes, Consumer<Change> apply) {
    changes.sort(Change::compareRows);
    List<Change> additions = new ArrayList<>(changes.size());
    int weight = 0;
    for (int index = 0; index < changes.size(); index++) {
      Change change = changes.get(index);
      weight += change.weight;
      if (index + 1 == changes.size() || compareRows(change, changes.get(index + 1)) != 0) {
        Change net =
            weight == change.weight
                ? change
                : new Change(change.key, change.side, change.row, null, weight);
        if (weight > 0) {
          additions.add(net);
        } else if (weight < 0) {
          apply.accept(net);
        }
        weight = 0;
      }
    }
    additions.forEach(apply);
  }

  private static int compareRows(Change one, Change other) {
    return one.side == other.side
        ? requireNonNull(one.row).compareTo(requireNonNull(other.row))
        : one.side - other.side;
  }

  public static final class ChangeCodec implements KeyedCodec<Change> {
    @Override
    public void skip(Unpacker unpacker) {
      unpacker.skipSized();
      unpacker.readInt();
      unpacker.skipOptional();
      unpacker.skipOptional();
      unpacker.readInt();
      unpacker.readLong();
    }

    @Override
    public void write(Change change, Packer packer) {
      packer.writeText(change.key);
      packer.writeLong(change.side);
      packer.writeOptional(change.row);
      packer.writeOptional(change.summary);
      packer.writeLong(change.weight);
      packer.writeLong(change.capitals);
    }

    @Override
    public Change readAfter(String key, Unpacker unpacker) {
      return new Change(
          key,
          unpacker.readInt(),
          unpacker.readOptional(),
          unpacker.readOptional(),
          unpacker.readInt(),
          unpacker.readLong());
    }
  }
}
