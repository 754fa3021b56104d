package dev.composite.job.stream;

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
import dev.composite.spi.flink.StreamEvent.KeyedMessage;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/**
 * What one message does to a source, on its way to the {@link Changelog}.
 *
 * @param route the key within which messages are in order, and by which the changelog is keyed
 * @param key the row's key; for a removal, nothing if only the route's last row tells it
 * @param content a packed {@link SourceContent}
 * @param fields for Debezium, the row as {@link KeptFields}; else nothing
 * @param mayMove whether it updates a row that may have had another key
 */
public record Mutation(
    Effect effect,
    String route,
    int partition,
    long offset,
    long timestamp,
    String key,
    Packed content,
    String fields,
    boolean mayMove) {
  public static final MutationCodec CODEC = new MutationCodec();
  public static final TypeInformation<Mutation> TYPE = CODEC.typeInformation(Mutation.class);

  /** Begins the route of a Debezium event whose message key does not tell its row's key. */
  static final String BY_MESSAGE_KEY = "message ";

  public enum Effect {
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
  static Mutation of(Effect effect, KeyedMessage message, String route, String key) {
    return new Mutation(
        effect,
        route,
        message.partition(),
        message.offset(),
        message.timestamp(),
        key,
        SourceContent.PACKED_NOTHING,
        "",
        false);
  }

  static Mutation of(KeyedMessage message, String route, ShapedRecord shaped) {
    return of(Effect.UPSERT, message, route, "").shapedAs(shaped);
  }

  /** It lists {@code RECORDS_LOST}, until a rebuild or a truncate makes the loss harmless. */
  static Mutation ofLoss(String alias, String place, String causeAndMend) {
    Finding lost =
        Finding.ofSource(ActivityCode.RECORDS_LOST, alias, Finding.subject(place), causeAndMend);
    Packed content = SourceContent.noting(List.of(lost)).pack();
    return new Mutation(
        Effect.BAD_RECORD, ShapedRecord.keyOfPlace(place), 0, 0, 0, "", content, "", false);
  }

  /** What the source then holds, once the {@link Changelog} has resolved the mutation. */
  public SourceEvent toEvent(int source) {
    return new SourceEvent.Upsert(source, key, SourceEvent.Upsert.CHANGE, content);
  }

  boolean isByMessageKey() {
    return route.startsWith(BY_MESSAGE_KEY);
  }

  Mutation shapedAs(ShapedRecord shaped) {
    Effect found = shaped.hasOwnKey() ? Effect.UPSERT : Effect.BAD_RECORD;
    Packed packed = shaped.content().pack();
    return new Mutation(
        found, route, partition, offset, timestamp, shaped.key(), packed, fields, mayMove);
  }

  Mutation withFields(String kept, boolean moving) {
    return new Mutation(effect, route, partition, offset, timestamp, key, content, kept, moving);
  }

  Mutation onRoute(String other) {
    return new Mutation(effect, other, partition, offset, timestamp, key, content, fields, mayMove);
  }

  /** The same message, as it bears on one row of the source. */
  Mutation resolvedTo(String rowKey, Packed rowContent) {
    Effect resolved =
        rowContent.equals(SourceContent.PACKED_NOTHING) ? Effect.REMOVAL : Effect.UPSERT;
    return new Mutation(
        resolved, route, partition, offset, timestamp, rowKey, rowContent, "", false);
  }

  Mutation removing(String rowKey) {
    return resolvedTo(rowKey, SourceContent.PACKED_NOTHING);
  }

  public static final class MutationCodec implements Codec<Mutation> {
    private static final List<Effect> EFFECTS = List.of(Effect.values());

    @Override
    public void write(Mutation mutation, Packer packer) {
      packer.writeByte(EFFECTS.indexOf(mutation.effect));
      packer.writeText(mutation.route);
      packer.writeLong(mutation.partition);
      packer.writeLong(mutation.offset);
      packer.writeLong(mutation.timestamp);
      packer.writeText(mutation.key);
      packer.writePacked(mutation.content);
      packer.writeText(mutation.fields);
      packer.writeBoolean(mutation.mayMove);
    }

    @Override
    public Mutation read(Unpacker unpacker) {
      return new Mutation(
          EFFECTS.get(unpacker.readByte()),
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
