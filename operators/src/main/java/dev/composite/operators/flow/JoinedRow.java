package dev.composite.operators.flow;

import dev.composite.config.plan.Slot;
import dev.composite.config.plan.SourceValues;
import dev.composite.config.value.Value;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row from each of some sources. Packed, it is its sources' rows one after another, so a join
 * only concatenates bytes.
 */
public final class JoinedRow implements SourceValues {
  /**
   * One source's row.
   *
   * @param identity the parts of the row's key, as JSON without the brackets
   * @param values the fields in use; then, under {@code columns: all}, each field's name and value
   */
  public record SourceRow(int source, String identity, List<Value> values) {
    /** Of a row that was expanded from a record: its identity without the last part. */
    public String record() {
      // Inside a JSON string a comma and a quote meet only at its very end.
      int last =
          identity.endsWith("\"")
              ? identity.lastIndexOf(",\"", identity.length() - 3)
              : identity.lastIndexOf(',');
      return identity.substring(0, last);
    }

    public Packed pack() {
      Packer packer = new Packer();
      packer.writeLong(source);
      packer.writeText(identity);
      packer.writeValues(values);
      return packer.pack();
    }
  }

  static final long ALL_SOURCES = -1;

  private final List<SourceRow> parts;
  private final long sources;
  private boolean isKnownToBeSound;

  public JoinedRow(List<SourceRow> parts) {
    long present = 0;
    for (SourceRow part : parts) {
      present |= 1L << part.source();
    }
    this.parts = parts;
    this.sources = present;
  }

  public static JoinedRow unpack(Packed packed) {
    return unpack(packed, ALL_SOURCES);
  }

  /** The rows of the sources that are not wanted are present, but have no identity or values. */
  public static JoinedRow unpack(Packed packed, long wanted) {
    List<SourceRow> parts = new ArrayList<>(4);
    for (Unpacker unpacker = packed.unpack(); unpacker.hasMore(); ) {
      int source = unpacker.readInt();
      if ((wanted & (1L << source)) != 0) {
        parts.add(new SourceRow(source, unpacker.readText(), unpacker.readValues()));
      } else {
        unpacker.skipSized();
        unpacker.skipValues();
        parts.add(new SourceRow(source, "", List.of()));
      }
    }
    return new JoinedRow(parts);
  }

  /** In source order. */
  public List<SourceRow> parts() {
    return parts;
  }

  /** The row of a source that is present. */
  public SourceRow part(int source) {
    return parts.get(Long.bitCount(sources & ((1L << source) - 1)));
  }

  @Override
  public long sources() {
    return sources;
  }

  @Override
  public Value value(Slot slot) {
    return Value.StandIn.shown(carried(slot));
  }

  @Override
  public @Nullable SourceValues withStandIns() {
    if (isKnownToBeSound) {
      return null;
    }
    for (SourceRow part : parts) {
      for (Value value : part.values()) {
        if (value instanceof Value.StandIn) {
          return new Carried(this);
        }
      }
    }
    isKnownToBeSound = true;
    return null;
  }

  private Value carried(Slot slot) {
    return part(slot.source()).values().get(slot.position());
  }

  private record Carried(JoinedRow row) implements SourceValues {
    @Override
    public long sources() {
      return row.sources;
    }

    @Override
    public Value value(Slot slot) {
      return row.carried(slot);
    }
  }
}
