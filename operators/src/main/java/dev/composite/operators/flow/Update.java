package dev.composite.operators.flow;

import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.table.TableRow;
import dev.composite.config.value.Keys;
import dev.composite.operators.codec.Codec;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.util.OutputTag;

/**
 * The latest version of one row or finding, on its way to the gate. Each key has one sender, so the
 * last update to arrive stands.
 *
 * @param content {@link Packed#EMPTY} where the row or finding is gone
 */
public record Update(Channel channel, String key, Packed content) {
  public static final UpdateCodec FORMAT = new UpdateCodec();
  public static final TypeInformation<Update> TYPE = FORMAT.typeInformation(Update.class);
  public static final OutputTag<Update> SIDE_OUTPUT = new OutputTag<>("updates", TYPE);

  /** Findings may be released while rows are held, to say what is wrong with the held data. */
  public enum Channel {
    ROWS,
    FINDINGS
  }

  public static Update ofRow(String key, TableRow row) {
    Packer packer = new Packer();
    writeRow(row, packer);
    return new Update(Channel.ROWS, Keys.published(key), packer.pack());
  }

  public static Update removingRow(String key) {
    return new Update(Channel.ROWS, Keys.published(key), Packed.EMPTY);
  }

  public static Update listing(Finding finding, String owner) {
    Packer packer = new Packer();
    writeFinding(finding, packer);
    return new Update(Channel.FINDINGS, finding.id(owner), packer.pack());
  }

  public static Update clearing(Finding finding, String owner) {
    return new Update(Channel.FINDINGS, finding.id(owner), Packed.EMPTY);
  }

  public boolean isRemoval() {
    return content.size() == 0;
  }

  public TableRow row() {
    return readRow(content.unpack());
  }

  public Finding finding() {
    return readFinding(content.unpack());
  }

  public static void writeRow(TableRow row, Packer packer) {
    packer.writeText(row.cells());
    packer.writeLong(row.winnerSources());
    packer.writeLong(row.allSources());
  }

  public static TableRow readRow(Unpacker unpacker) {
    return new TableRow(unpacker.readText(), unpacker.readLong(), unpacker.readLong());
  }

  static void writeFinding(Finding finding, Packer packer) {
    packer.writeText(finding.code().name());
    packer.writeText(finding.source());
    packer.writeText(finding.column());
    packer.writeText(finding.subject());
    packer.writeText(finding.detail());
  }

  static Finding readFinding(Unpacker unpacker) {
    return new Finding(
        ActivityCode.valueOf(unpacker.readText()),
        unpacker.readText(),
        unpacker.readText(),
        unpacker.readText(),
        unpacker.readText());
  }

  public static final class UpdateCodec implements Codec<Update> {

    @Override
    public void write(Update update, Packer packer) {
      packer.writeBoolean(update.channel == Channel.FINDINGS);
      packer.writeText(update.key);
      packer.writePacked(update.content);
    }

    @Override
    public Update read(Unpacker unpacker) {
      return new Update(
          unpacker.readBoolean() ? Channel.FINDINGS : Channel.ROWS,
          unpacker.readText(),
          unpacker.readPacked());
    }
  }
}
