package dev.composite.job.fetch;

import dev.composite.operators.codec.StateFormat;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** A fetching source's one split: how far each source has been applied. */
public record Positions(List<Position> bySource) implements SourceSplit {
  @Override
  public String splitId() {
    return "positions";
  }

  /** It may start over after a release that gave other values, so that all is read again. */
  record Serializer(boolean startsOverIfOutdated) implements SimpleVersionedSerializer<Positions> {
    @Override
    public int getVersion() {
      return StateFormat.CURRENT;
    }

    @Override
    public byte[] serialize(Positions positions) {
      Packer packer = new Packer();
      packer.writeLong(positions.bySource().size());
      for (Position position : positions.bySource()) {
        packer.writeText(position.cursor());
        packer.writeLong(position.reads());
        packer.writeBoolean(position.loaded());
        packer.writeSchema(position.schema());
      }
      return ByteBuffer.allocate(Integer.BYTES + packer.size())
          .putInt(packer.size())
          .put(packer.pack().unwrap())
          .array();
    }

    @Override
    public Positions deserialize(int version, byte[] bytes) throws IOException {
      StateFormat.check(version);
      Unpacker in = Packed.readFrom(new DataInputStream(new ByteArrayInputStream(bytes))).unpack();
      List<Position> saved =
          in.readList(
              () ->
                  new Position(
                      in.readText(),
                      in.readLong(),
                      in.readBoolean(),
                      StateFormat.readSchema(version, in)));
      boolean startsOver = startsOverIfOutdated && StateFormat.hadOtherValues(version);
      return new Positions(startsOver ? Collections.nCopies(saved.size(), Position.START) : saved);
    }
  }
}
