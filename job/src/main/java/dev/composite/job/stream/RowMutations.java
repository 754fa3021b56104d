package dev.composite.job.stream;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.value.Keys;
import dev.composite.config.value.Schema;
import dev.composite.config.value.Value;
import dev.composite.job.debezium.DebeziumEvents;
import dev.composite.job.debezium.NamedFields;
import dev.composite.job.record.RecordShaper;
import dev.composite.job.record.ShapedRecord;
import dev.composite.job.stream.Mutation.Effect;
import dev.composite.spi.RawRecord;
import dev.composite.spi.flink.StreamEvent.KeyedMessage;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Each value is a row. It is routed by its message key, which is all that its tombstone has. */
final class RowMutations implements MessageMutations {
  private static final String NO_KEY =
      "it deletes a row, but has no message key and no value for `key`; give it either";

  private final RecordShaper shaper;
  private final DebeziumEvents events;
  private final boolean hasKeyFields;
  private final boolean opensWrappers;
  private final boolean appliesDeletedFlag;

  /** The schema is that of the messages read before a restore. */
  RowMutations(Plan plan, SourcePlan source, RecordShaper shaper, Schema restored) {
    this.shaper = shaper;
    events = new DebeziumEvents(shaper, source.shaping(), plan.zone());
    hasKeyFields = !source.shaping().key().isEmpty();
    // A table that has the wrapper's fields for columns keeps them until it is rebuilt.
    opensWrappers =
        NamedFields.opensConnectRows(source)
            && !(plan.output().allFields() && restored.names().contains("schema.fields"));
    appliesDeletedFlag = !DebeziumEvents.readsDeletedFlag(source);
  }

  @Override
  public List<Mutation> of(KeyedMessage message) {
    MessageKey key = MessageKey.of(message, UnaryOperator.identity());
    Optional<String> identity = key.identity();
    RawRecord row = opensWrappers ? events.open(message.value()) : message.value();
    boolean isDeleted = appliesDeletedFlag && DebeziumEvents.isDeleted(row);
    if ((isDeleted || RawRecord.NULL.equals(row.problem())) && identity.isPresent()) {
      String rowKey = hasKeyFields ? rowKeyIn(key) : identity.get();
      return List.of(Mutation.of(Effect.REMOVAL, message, identity.get(), rowKey));
    }
    return List.of(isDeleted ? deleteByRow(message, row) : upsert(message, row, identity));
  }

  /** Nothing if it has none. */
  private String rowKeyIn(MessageKey key) {
    return key.fields()
        .map(fields -> opensWrappers ? events.decodeKey(fields) : fields)
        .flatMap(shaper::keyOf)
        .orElse("");
  }

  private Mutation deleteByRow(KeyedMessage message, RawRecord row) {
    return shaper
        .keyOf(row)
        .map(key -> Mutation.of(Effect.REMOVAL, message, key, key))
        .orElseGet(() -> upsert(message, RawRecord.bad(row.place(), NO_KEY), Optional.empty()));
  }

  private Mutation upsert(KeyedMessage message, RawRecord row, Optional<String> identity) {
    ShapedRecord shaped = shaper.shape(row, identity.orElseGet(() -> placeOf(message)));
    return Mutation.of(message, identity.orElse(shaped.key()), shaped);
  }

  private static String placeOf(KeyedMessage message) {
    return Keys.of(List.of(Value.of(message.partition() + ":" + message.offset())));
  }
}
