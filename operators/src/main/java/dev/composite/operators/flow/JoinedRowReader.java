package dev.composite.operators.flow;

import dev.composite.config.plan.FieldRef;
import dev.composite.config.value.Value;
import dev.composite.packed.Packed;
import dev.composite.packed.Unpacker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Unpacks joined rows one after another, as far as they are wanted. A join's rows mostly begin as
 * the one before did, and the sources' rows in that beginning are not unpacked again.
 */
public final class JoinedRowReader {
  private final boolean readsIdentities;

  /** For each source, the positions of the values to read. Null for all. */
  private final @Nullable List<BitSet> wanted;

  /** Where each part of the last row ends. */
  private final int[] ends;

  private Packed last = Packed.EMPTY;
  private List<JoinedRow.SourceRow> lastParts = List.of();

  private JoinedRowReader(int sources, boolean readsIdentities, @Nullable List<BitSet> wanted) {
    this.readsIdentities = readsIdentities;
    this.wanted = wanted;
    ends = new int[sources];
  }

  /** For rows of up to so many sources. */
  public static JoinedRowReader ofAll(int sources) {
    return new JoinedRowReader(sources, /* readsIdentities= */ true, null);
  }

  /** Its rows have no values. */
  static JoinedRowReader ofIdentities(int sources) {
    return new JoinedRowReader(
        sources, /* readsIdentities= */ true, positionsOf(sources, Stream.empty()));
  }

  /** Its rows have no identities, and may lack any other field. */
  static JoinedRowReader of(int sources, Stream<FieldRef> fields) {
    return new JoinedRowReader(sources, /* readsIdentities= */ false, positionsOf(sources, fields));
  }

  private static List<BitSet> positionsOf(int sources, Stream<FieldRef> fields) {
    List<BitSet> positions = Stream.generate(BitSet::new).limit(sources).toList();
    fields
        .flatMap(field -> field.slots().stream())
        .forEach(slot -> positions.get(slot.source()).set(slot.position()));
    return positions;
  }

  public JoinedRow read(Packed row) {
    int differs = Arrays.mismatch(last.unwrap(), row.unwrap());
    int shared = differs < 0 ? row.size() : differs;
    List<JoinedRow.SourceRow> parts = new ArrayList<>(4);
    while (parts.size() < lastParts.size() && ends[parts.size()] <= shared) {
      parts.add(lastParts.get(parts.size()));
    }
    Unpacker rest = new Unpacker(row.unwrap(), parts.isEmpty() ? 0 : ends[parts.size() - 1]);
    while (rest.hasMore()) {
      parts.add(readPart(rest));
      ends[parts.size() - 1] = rest.position();
    }
    last = row;
    lastParts = parts;
    return new JoinedRow(parts);
  }

  private JoinedRow.SourceRow readPart(Unpacker unpacker) {
    int source = unpacker.readInt();
    if (wanted == null) {
      return JoinedRow.SourceRow.read(source, unpacker);
    }
    String identity = "";
    if (readsIdentities) {
      identity = unpacker.readText();
    } else {
      unpacker.skipSized();
    }
    return new JoinedRow.SourceRow(source, identity, readValues(wanted.get(source), unpacker));
  }

  /** Up to the last that is wanted. The others are empty. */
  private static List<Value> readValues(BitSet positions, Unpacker unpacker) {
    int kept = positions.length();
    List<Value> values = new ArrayList<>(kept);
    int count = unpacker.readInt();
    for (int position = 0; position < count; position++) {
      if (positions.get(position)) {
        values.add(unpacker.readValue());
      } else {
        unpacker.skipValue();
        if (position < kept) {
          values.add(Value.EMPTY);
        }
      }
    }
    return values;
  }
}
