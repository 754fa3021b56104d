package dev.composite.operators.flow;

import dev.composite.config.table.Finding;
import dev.composite.config.table.TableRow;
import dev.composite.config.value.Keys;
import dev.composite.operators.codec.Codec;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * What has become of one row or finding, on its way to the gate. Each key has one sender, so its
 * updates arrive in order.
 *
 * @param before the row as it was last sent; {@link Packed#EMPTY} if it never was, and for a
 *     finding
 * @param after {@link Packed#EMPTY} where the row or finding is gone
 */
public record Update(Channel channel, String key, Packed before, Packed after) {
  public static final UpdateCodec FORMAT = new UpdateCodec();
  public static final TypeInformation<Update> TYPE = FORMAT.typeInformation(Update.class);
  public static final OutputTag<Update> SIDE_OUTPUT = new OutputTag<>("updates", TYPE);

  /** Findings may be released while rows are held, to say what is wrong with the held data. */
  public enum Channel {
    ROWS,
    FINDINGS
  }

  /** Null is a row that is absent. */
  public static Update ofRow(String key, @Nullable TableRow before, @Nullable TableRow after) {
    return new Update(Channel.ROWS, Keys.published(key), pack(before), pack(after));
  }

  public static Update listing(Finding finding, String owner) {
    Packer packer = new Packer();
    finding.write(packer);
    return new Update(Channel.FINDINGS, finding.id(owner), Packed.EMPTY, packer.pack());
  }

  public static Update clearing(Finding finding, String owner) {
    return new Update(Channel.FINDINGS, finding.id(owner), Packed.EMPTY, Packed.EMPTY);
  }

  /** The net effect of this and a later update to its key. */
  public Update then(Update later) {
    return new Update(channel, key, before, later.after);
  }

  public @Nullable TableRow rowBefore() {
    return before.size() == 0 ? null : TableRow.read(before.unpack());
  }

  public @Nullable TableRow row() {
    return after.size() == 0 ? null : TableRow.read(after.unpack());
  }

  public @Nullable Finding finding() {
    return after.size() == 0 ? null : Finding.read(after.unpack());
  }

  private static Packed pack(@Nullable TableRow row) {
    if (row == null) {
      return Packed.EMPTY;
    }
    Packer packer = new Packer();
    row.write(packer);
    return packer.pack();
  }

  public static final class UpdateCodec implements Codec<Update> {
    @Override
    public void write(Update update, Packer packer) {
      packer.writeBoolean(update.channel == Channel.FINDINGS);
      packer.writeText(update.key);
      packer.writePacked(update.before);
      packer.writePacked(update.after);
    }

    @Override
    public Update read(Unpacker unpacker) {
      return readAfter(readChannel(unpacker), unpacker);
    }

    /** The key comes next. */
    public Channel readChannel(Unpacker unpacker) {
      return unpacker.readBoolean() ? Channel.FINDINGS : Channel.ROWS;
    }

    public void skipAfterChannel(Unpacker unpacker) {
      unpacker.skipSized();
      unpacker.skipSized();
      unpacker.skipSized();
    }

    public Update readAfter(Channel channel, Unpacker unpacker) {
      return new Update(channel, unpacker.readText(), unpacker.readPacked(), unpacker.readPacked());
    }
  }
}
