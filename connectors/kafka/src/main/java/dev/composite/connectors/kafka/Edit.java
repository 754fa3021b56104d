package dev.composite.connectors.kafka;

import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.job.record.KeptFields;
import dev.composite.job.record.ShapedRecord;
import dev.composite.operators.codec.Codec;
import dev.composite.operators.flow.SourceContent;
import dev.composite.operators.flow.SourceEvent;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/**
 * What one message does to a source, on its way to the {@link Changelog}.
 *
 * @param route what the changelog is keyed by
 * @param key the row's key; for a removal, nothing if only the route's last row tells it
 * @param content a packed {@link SourceContent}
 * @param fields for Debezium, the row as {@link KeptFields}; else nothing
 * @param mayMove whether it updates a row that may have had another key
 */
record Edit(
    Kind kind,
    String route,
    int partition,
    long offset,
    long timestamp,
    String key,
    Packed content,
    String fields,
    boolean mayMove) {
  public static final Format FORMAT = new Format();
  public static final TypeInformation<Edit> TYPE = FORMAT.typeInformation();

  /** Begins the route of a Debezium event whose message key does not tell its row's key. */
  static final String BY_MESSAGE_KEY = "message ";

  public enum Kind {
    UPSERT,
    /** An upsert whose content is not known until its unavailable values are filled in. */
    PARTIAL_UPSERT,
    /** It removes the route's last row. */
    REMOVAL,
    /** It removes the row with its key, whichever route that came by. */
    REMOVAL_BY_KEY,
    /**
     * A delete whose {@code before} may have a filler for the key. The fields are the real ones.
     */
    REMOVAL_IN_DOUBT,
    /** It removes every row in its route's key group. */
    TRUNCATE,
    /** The content is a finding, listed until the route has a good message. */
    BAD_RECORD
  }

  /** One that has no row. */
  static Edit of(Kind kind, TopicEvent.Message message, String route, String key) {
    return new Edit(
        kind,
        route,
        message.partition(),
        message.offset(),
        message.timestamp(),
        key,
        SourceContent.PACKED_NOTHING,
        "",
        false);
  }

  static Edit of(TopicEvent.Message message, String route, ShapedRecord shaped) {
    return of(Kind.UPSERT, message, route, "").shapedAs(shaped);
  }

  /** It lists {@code RECORDS_LOST}, until a rebuild or a truncate makes the loss harmless. */
  static Edit ofLoss(String alias, String place, String causeAndMend) {
    Finding lost =
        Finding.ofSource(ActivityCode.RECORDS_LOST, alias, Finding.subject(place), causeAndMend);
    Packed content = SourceContent.noting(List.of(lost)).pack();
    return new Edit(
        Kind.BAD_RECORD, ShapedRecord.keyOfPlace(place), 0, 0, 0, "", content, "", false);
  }

  /** What the source then holds, once the {@link Changelog} has resolved the edit. */
  public SourceEvent toEvent(int source) {
    return new SourceEvent.Upsert(source, key, SourceEvent.Upsert.CHANGE, content);
  }

  boolean isByMessageKey() {
    return route.startsWith(BY_MESSAGE_KEY);
  }

  Edit shapedAs(ShapedRecord shaped) {
    Kind found = shaped.hasOwnKey() ? Kind.UPSERT : Kind.BAD_RECORD;
    Packed packed = shaped.content().pack();
    return new Edit(
        found, route, partition, offset, timestamp, shaped.key(), packed, fields, mayMove);
  }

  Edit withFields(String kept, boolean moving) {
    return new Edit(kind, route, partition, offset, timestamp, key, content, kept, moving);
  }

  Edit onRoute(String other) {
    return new Edit(kind, other, partition, offset, timestamp, key, content, fields, mayMove);
  }

  /** The same message, as it bears on one row of the source. */
  Edit resolvedTo(String rowKey, Packed rowContent) {
    Kind resolved = rowContent.equals(SourceContent.PACKED_NOTHING) ? Kind.REMOVAL : Kind.UPSERT;
    return new Edit(resolved, route, partition, offset, timestamp, rowKey, rowContent, "", false);
  }

  Edit removing(String rowKey) {
    return resolvedTo(rowKey, SourceContent.PACKED_NOTHING);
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
      packer.writeBoolean(edit.mayMove);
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
          unpacker.readText(),
          unpacker.readBoolean());
    }
  }
}
