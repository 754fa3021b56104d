package dev.composite.job.publish;

import dev.composite.operators.codec.Codec;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/**
 * What the store's writer tells the targets after each window.
 *
 * @param board the operator whose {@link WorkBoard} a target's subtasks share their work on
 */
public record LatestVersion(long number, String board) {
  public static final TypeInformation<LatestVersion> TYPE =
      new LatestVersionCodec().typeInformation(LatestVersion.class);

  public static final class LatestVersionCodec implements Codec<LatestVersion> {
    @Override
    public void write(LatestVersion version, Packer packer) {
      packer.writeLong(version.number);
      packer.writeText(version.board);
    }

    @Override
    public LatestVersion read(Unpacker unpacker) {
      return new LatestVersion(unpacker.readLong(), unpacker.readText());
    }
  }
}
