package dev.composite.connectors.kafka;

import static java.util.Objects.requireNonNull;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.value.Keys;
import dev.composite.config.value.Value;
import dev.composite.connectors.debezium.DebeziumEvents;
import dev.composite.connectors.debezium.RowChange;
import dev.composite.connectors.file.JsonObjects;
import dev.composite.connectors.record.KeptFields;
import dev.composite.connectors.record.RawRecord;
import dev.composite.connectors.record.RecordShaper;
import dev.composite.connectors.record.ShapedRecord;
import dev.composite.connectors.record.Unavailable;
import dev.composite.operators.codec.Packed;
import dev.composite.operators.flow.SourceContent;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Works out what each message of a topic does. A JSON message is routed by its message key, since
 * that is all that its tombstone will have. A Debezium event is routed by its row's key.
 */
final class MessageEdits {
  private final SourcePlan source;
  private final RecordShaper shaper;
  private final DebeziumEvents events;
  private final JsonObjects values = new JsonObjects();
  private final JsonObjects keys = new JsonObjects();
  private final boolean debezium;
  private final boolean hasKeyFields;

  MessageEdits(Plan plan, SourcePlan source, RecordShaper shaper) {
    this.source = source;
    this.shaper = shaper;
    events = new DebeziumEvents(shaper, plan.zone());
    debezium = source.origin().reading().debezium();
    hasKeyFields = !source.shaping().key().isEmpty();
  }

  List<Edit> of(TopicEvent.Message message) {
    Supplier<String> place =
        () ->
            source.origin().location()
                + " partition "
                + message.partition()
                + " offset "
                + message.offset();
    RawRecord value =
        message.problem().isEmpty()
            ? values.parse(message.value(), place)
            : RawRecord.bad(place, message.problem());
    return debezium
        ? ofEvent(message, events.decode(value), place)
        : List.of(ofJson(message, value));
  }

  private Edit ofJson(TopicEvent.Message message, RawRecord value) {
    Optional<String> identity = identity(message);
    if (RawRecord.NULL.equals(value.problem()) && identity.isPresent()) {
      return removal(message, identity.get(), rowKeyInMessageKey(message).orElse(""));
    }
    String place = Keys.of(List.of(Value.of(message.partition() + ":" + message.offset())));
    ShapedRecord shaped = shaper.shape(value, identity.orElse(place));
    return edit(message, identity.orElse(shaped.key()), shaped, "");
  }

  private List<Edit> ofEvent(TopicEvent.Message message, RowChange change, Supplier<String> place) {
    Optional<String> oldKey = Optional.ofNullable(change.before()).flatMap(shaper::keyOf);
    return switch (change.kind()) {
      case IGNORED -> List.of();
      case TOMBSTONE ->
          rowKeyInMessageKey(message).map(key -> removal(message, key, key)).stream().toList();
      case DELETE ->
          List.of(
              oldKey
                  .or(() -> rowKeyInMessageKey(message))
                  .map(key -> removal(message, key, key))
                  .orElseGet(
                      () -> bad(message, RawRecord.bad(place, RowChange.DELETE_WITHOUT_KEY))));
      case UPSERT -> ofUpsert(message, requireNonNull(change.after()), oldKey);
    };
  }

  private List<Edit> ofUpsert(
      TopicEvent.Message message, RawRecord after, Optional<String> oldKey) {
    if (after.problem() != null) {
      return List.of(bad(message, after));
    }
    Optional<String> found = hasKeyFields ? shaper.keyOf(after) : identity(message);
    if (found.isEmpty()) {
      return List.of(
          bad(
              message,
              hasKeyFields
                  ? after
                  : RawRecord.bad(
                      after.place(), "it has no message key; set `key` on the source")));
    }
    String key = found.get();
    String fields = KeptFields.write(after);
    shaper.see(after.fields());
    Edit upsert =
        Unavailable.isIn(after)
            ? new Edit(
                Edit.Kind.PARTIAL_UPSERT,
                key,
                message.partition(),
                message.offset(),
                message.timestamp(),
                key,
                Packed.EMPTY,
                fields)
            : edit(message, key, shaper.shape(after, key), fields);
    return Stream.concat(
            oldKey.filter(old -> !old.equals(key)).map(old -> removal(message, old, old)).stream(),
            Stream.of(upsert))
        .toList();
  }

  private Edit bad(TopicEvent.Message message, RawRecord record) {
    ShapedRecord shaped = shaper.shape(record);
    return edit(message, rowKeyInMessageKey(message).orElse(shaped.key()), shaped, "");
  }

  private static Edit edit(
      TopicEvent.Message message, String route, ShapedRecord shaped, String fields) {
    return new Edit(
        shaped.hasOwnKey() ? Edit.Kind.UPSERT : Edit.Kind.BAD_RECORD,
        route,
        message.partition(),
        message.offset(),
        message.timestamp(),
        shaped.key(),
        shaped.content().pack(),
        fields);
  }

  private static Edit removal(TopicEvent.Message message, String route, String key) {
    return new Edit(
        Edit.Kind.REMOVAL,
        route,
        message.partition(),
        message.offset(),
        message.timestamp(),
        key,
        SourceContent.PACKED_NOTHING,
        "");
  }

  private Optional<String> rowKeyInMessageKey(TopicEvent.Message message) {
    return hasKeyFields ? keyFields(message).flatMap(shaper::keyOf) : identity(message);
  }

  /**
   * The message key as a row's key: the values of a JSON object, in the order of their names, or
   * else its text.
   */
  private Optional<String> identity(TopicEvent.Message message) {
    if (message.key().isEmpty()) {
      return Optional.empty();
    }
    List<Value> parts = keyFields(message).map(MessageEdits::inOrderOfNames).orElse(List.of());
    return Optional.of(
        Keys.of(
            parts.isEmpty() || parts.contains(Value.EMPTY)
                ? List.of(Value.of(message.key()))
                : parts));
  }

  private Optional<RawRecord> keyFields(TopicEvent.Message message) {
    if (!message.key().startsWith("{")) {
      return Optional.empty();
    }
    RawRecord key = keys.parse(message.key(), () -> "");
    return Optional.of(debezium ? events.decodeKey(key) : key)
        .filter(fields -> fields.problem() == null);
  }

  private static List<Value> inOrderOfNames(RawRecord key) {
    return key.values().size() == 1
        ? key.values()
        : key.fields().names().stream().sorted().map(key::value).toList();
  }
}
