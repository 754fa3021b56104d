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
      writeStart(source, identity, values.size(), packer);
      values.forEach(packer::writeValue);
      return packer.pack();
    }

    /** What comes before so many values. */
    public static void writeStart(int source, String identity, int values, Packer packer) {
      packer.writeLong(source);
      packer.writeText(identity);
      packer.writeLong(values);
    }

    /** What follows the number of its source. */
    static SourceRow read(int source, Unpacker unpacker) {
      return new SourceRow(source, unpacker.readText(), unpacker.readValues());
    }
  }

  private final List<SourceRow> parts;
  private final long sources;
  private boolean isKnownToBeSound;

  public JoinedRow(List<SourceRow> parts) {
    long present = 0;
    for (int part = 0; part < parts.size(); part++) {
      present |= 1L << parts.get(part).source();
    }
    this.parts = parts;
    this.sources = present;
  }

  public static JoinedRow unpack(Packed packed) {
    List<SourceRow> parts = new ArrayList<>(4);
    for (Unpacker unpacker = packed.unpack(); unpacker.hasMore(); ) {
      parts.add(SourceRow.read(unpacker.readInt(), unpacker));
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
    for (int part = 0; part < parts.size(); part++) {
      List<Value> values = parts.get(part).values();
      for (int position = 0; position < values.size(); position++) {
        if (values.get(position) instanceof Value.StandIn) {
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
