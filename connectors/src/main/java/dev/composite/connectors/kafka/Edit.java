package dev.composite.connectors.kafka;

import dev.composite.connectors.record.KeptFields;
import dev.composite.operators.codec.Codec;
import dev.composite.operators.codec.Packed;
import dev.composite.operators.codec.Packer;
import dev.composite.operators.codec.Unpacker;
import dev.composite.operators.flow.SourceContent;
import dev.composite.operators.flow.SourceEvent;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/**
 * What one message does to a source, on its way to the {@link Changelog}.
 *
 * @param route what the changelog is keyed by
 * @param key the row's key; for a removal, nothing if only the route's last row tells it
 * @param content a packed {@link SourceContent}
 * @param fields for Debezium, the row as {@link KeptFields}; else nothing
 */
public record Edit(
    Kind kind,
    String route,
    int partition,
    long offset,
    long timestamp,
    String key,
    Packed content,
    String fields) {
  public static final Format FORMAT = new Format();
  public static final TypeInformation<Edit> TYPE = FORMAT.typeInformation();

  public enum Kind {
    UPSERT,
    /** An upsert whose content is not known until its unavailable values are filled in. */
    PARTIAL_UPSERT,
    REMOVAL,
    /** The content is a finding, listed until the route has a good message. */
    BAD_RECORD
  }

  /** What the source then holds, once the {@link Changelog} has resolved the edit. */
  public SourceEvent toEvent(int source) {
    return new SourceEvent.Upsert(source, key, SourceEvent.Upsert.CHANGE, content);
  }

  /** The same message, as it bears on one row of the source. */
  Edit resolvedTo(String rowKey, Packed rowContent) {
    Kind resolved = rowContent.equals(SourceContent.PACKED_NOTHING) ? Kind.REMOVAL : Kind.UPSERT;
    return new Edit(resolved, route, partition, offset, timestamp, rowKey, rowContent, "");
  }

  public static final class Format implements Codec<Edit> {
    @Override
    public Class<Edit> type() {
      return Edit.class;
    }

    @Override
    public void write(Edit edit, Packer packer) {
      packer.writeText(edit.kind.name());
      packer.writeText(edit.route);
      packer.writeLong(edit.partition);
      packer.writeLong(edit.offset);
      packer.writeLong(edit.timestamp);
      packer.writeText(edit.key);
      packer.writePacked(edit.content);
      packer.writeText(edit.fields);
    }

    @Override
    public Edit read(Unpacker unpacker) {
      return new Edit(
          Kind.valueOf(unpacker.readText()),
          unpacker.readText(),
          unpacker.readInt(),
          unpacker.readLong(),
          unpacker.readLong(),
          unpacker.readText(),
          unpacker.readPacked(),
          unpacker.readText());
    }
  }
}
