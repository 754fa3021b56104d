package dev.composite.connectors.kafka;

import static java.util.Objects.requireNonNull;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.connectors.formats.JsonObjects;
import dev.composite.job.debezium.BeforeImage;
import dev.composite.job.debezium.DebeziumEvents;
import dev.composite.job.debezium.NamedFields;
import dev.composite.job.debezium.RowChange;
import dev.composite.job.record.KeptFields;
import dev.composite.job.record.RecordShaper;
import dev.composite.job.record.ShapedRecord;
import dev.composite.operators.state.KeyGroups;
import dev.composite.spi.RawRecord;
import dev.composite.spi.connect.Unavailable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/**
 * Each value is a change event. It is routed by its row's key if its message key tells that, or if
 * it has none. Otherwise it is routed by its message key, which may be all that its delete has.
 */
final class DebeziumEdits implements MessageEdits {
  private static final String TRUNCATE_IN_DOUBT =
      "it is a truncate (op `t`) in a topic of several partitions, where nothing tells which rows"
          + " came before it, so they all stay; read a new snapshot from a topic of one partition";
  private static final String KEYS_NOT_FOLLOWED =
      "Its `key` is not in the message key, and the version that began to read this topic did not"
          + " remember message keys, so deletes and key changes cannot find their rows. Run"
          + " `composite recompute`.";

  private final SourcePlan source;
  private final RecordShaper shaper;
  private final DebeziumEvents events;
  private final JsonObjects keys = new JsonObjects();
  private final List<String> keyFields;
  private final boolean hasKey;
  private final boolean followsMessageKeys;
  private final IntSupplier partitions;

  /**
   * @param followsMessageKeys false for state in which every event was routed by its row's key
   * @param partitions how many the topic has
   */
  DebeziumEdits(
      Plan plan,
      SourcePlan source,
      RecordShaper shaper,
      boolean followsMessageKeys,
      IntSupplier partitions) {
    this.source = source;
    this.shaper = shaper;
    this.followsMessageKeys = followsMessageKeys;
    this.partitions = partitions;
    events = new DebeziumEvents(shaper, plan.zone());
    keyFields = NamedFields.ofKey(source.shaping());
    hasKey = !source.shaping().key().isEmpty();
  }

  @Override
  public List<Edit> of(TopicEvent.Message message, RawRecord value) {
    RowChange change = events.decode(value);
    Event event = new Event(message, value.place(), change);
    return switch (change.kind()) {
      case CREATE, UPDATE -> event.upsert(requireNonNull(change.after()));
      case DELETE -> event.delete();
      case TOMBSTONE -> event.tombstone();
      case TRUNCATE -> event.truncate();
      case IGNORED -> List.of();
    };
  }

  /** One event, with the ways in which its row can be found. */
  private final class Event {
    private final TopicEvent.Message message;
    private final Supplier<String> place;
    private final RowChange change;
    private final MessageKey messageKey;

    /** The key that the row had, if {@code before} leaves no doubt. */
    private final Optional<String> sureKey;

    /** The route, if the message key does not tell the row's key. */
    private final Optional<String> route;

    Event(TopicEvent.Message message, Supplier<String> place, RowChange change) {
      this.message = message;
      this.place = place;
      this.change = change;
      messageKey = MessageKey.parse(message.key(), keys, events::decodeKey);

      sureKey =
          Optional.ofNullable(change.before())
              .filter(before -> hasKey && before.isSureOf(keyFields))
              .flatMap(before -> shaper.keyOf(before.row()));
      route =
          followsMessageKeys && needsFollowing()
              ? messageKey.identity().map(identity -> Edit.BY_MESSAGE_KEY + identity)
              : Optional.empty();
    }

    List<Edit> upsert(RawRecord after) {
      if (after.problem() != null) {
        return List.of(bad(after));
      }
      Optional<String> found = hasKey ? shaper.keyOf(after) : told();
      if (found.isEmpty() && route.isEmpty()) {
        String noKey = "it has no message key; set `key` on the source";
        return List.of(bad(hasKey ? after : RawRecord.bad(place, noKey)));
      }
      String key = found.orElse("");
      boolean isUpdate = change.kind() == RowChange.Kind.UPDATE;
      boolean mayMove = isUpdate && (sureKey.isEmpty() || !sureKey.equals(found));
      shaper.see(after);
      Edit upsert =
          Unavailable.isIn(after)
              ? Edit.of(Edit.Kind.PARTIAL_UPSERT, message, route.orElse(key), key)
              : Edit.of(message, route.orElse(key), shaper.shape(after, key));

      List<Edit> edits = new ArrayList<>(2);
      sureKey
          .map(old -> removalByKey(old).withFields("", true))
          .or(() -> route.isEmpty() ? removalInDoubt() : Optional.empty())
          .filter(removal -> !removal.key().equals(key))
          .ifPresent(edits::add);
      edits.add(upsert.withFields(KeptFields.write(after), mayMove));
      if (isUpdate && isUnfollowed() && !messageKey.identity().equals(found)) {
        edits.add(unfollowed());
      }
      return edits;
    }

    List<Edit> delete() {
      if (isUnfollowed()) {
        return List.of(unfollowed());
      }
      return List.of(
          sureKey
              .map(this::removalByKey)
              .or(() -> told().map(this::removalByKey))
              .or(() -> route.map(own -> Edit.of(Edit.Kind.REMOVAL_IN_DOUBT, message, own, "")))
              .or(this::removalInDoubt)
              .orElseGet(() -> bad(RawRecord.bad(place, RowChange.DELETE_WITHOUT_KEY))));
    }

    List<Edit> tombstone() {
      return route
          .or(this::told)
          .map(
              own ->
                  List.of(Edit.of(Edit.Kind.REMOVAL, message, own, route.isPresent() ? "" : own)))
          .orElse(List.of());
    }

    List<Edit> truncate() {
      if (partitions.getAsInt() > 1) {
        return List.of(bad(RawRecord.bad(place, TRUNCATE_IN_DOUBT)));
      }
      return KeyGroups.oneKeyEach().stream()
          .map(group -> Edit.of(Edit.Kind.TRUNCATE, message, group, ""))
          .toList();
    }

    /** The row's key, if the message key tells it. */
    private Optional<String> told() {
      return hasKey
          ? messageKey.fields().filter(all -> messageKey.has(keyFields)).flatMap(shaper::keyOf)
          : messageKey.identity();
    }

    private boolean needsFollowing() {
      return hasKey && !messageKey.text().isEmpty() && !messageKey.has(keyFields);
    }

    /** Whether only a memory of message keys could find the row, and there is none. */
    private boolean isUnfollowed() {
      return !followsMessageKeys && needsFollowing() && sureKey.isEmpty();
    }

    private Edit unfollowed() {
      return Edit.ofLoss(source.alias(), source.origin().location(), KEYS_NOT_FOLLOWED);
    }

    private Edit removalByKey(String key) {
      return route
          .map(own -> Edit.of(Edit.Kind.REMOVAL_BY_KEY, message, own, key))
          .orElseGet(() -> Edit.of(Edit.Kind.REMOVAL, message, key, key));
    }

    private Optional<Edit> removalInDoubt() {
      BeforeImage before = change.before();
      if (before == null) {
        return Optional.empty();
      }
      return shaper
          .keyOf(before.row())
          .map(key -> Edit.of(Edit.Kind.REMOVAL_IN_DOUBT, message, key, key))
          .map(removal -> removal.withFields(KeptFields.write(before.realPart()), false));
    }

    private Edit bad(RawRecord record) {
      ShapedRecord shaped = shaper.shape(record);
      return Edit.of(message, route.or(this::told).orElse(shaped.key()), shaped);
    }
  }
}
