package dev.composite.job.stream;

import static java.util.Objects.requireNonNull;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.job.debezium.BeforeImage;
import dev.composite.job.debezium.DebeziumEvents;
import dev.composite.job.debezium.NamedFields;
import dev.composite.job.debezium.RowChange;
import dev.composite.job.record.KeptFields;
import dev.composite.job.record.RecordShaper;
import dev.composite.job.record.ShapedRecord;
import dev.composite.job.stream.Mutation.Effect;
import dev.composite.operators.state.KeyGroups;
import dev.composite.spi.RawRecord;
import dev.composite.spi.connect.Unavailable;
import dev.composite.spi.flink.StreamEvent.KeyedMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/**
 * Each value is a change event. It is routed by its row's key if its message key tells that, or if
 * it has none. Otherwise it is routed by its message key, which may be all that its delete has.
 */
final class DebeziumMutations implements MessageMutations {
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
  private final List<String> keyFields;
  private final boolean hasKey;
  private final boolean followsMessageKeys;
  private final IntSupplier partitions;

  /**
   * @param followsMessageKeys false for state in which every event was routed by its row's key
   * @param partitions how many the stream has
   */
  DebeziumMutations(
      Plan plan,
      SourcePlan source,
      RecordShaper shaper,
      boolean followsMessageKeys,
      IntSupplier partitions) {
    this.source = source;
    this.shaper = shaper;
    this.followsMessageKeys = followsMessageKeys;
    this.partitions = partitions;
    events = new DebeziumEvents(shaper, source.shaping(), plan.zone());
    keyFields = NamedFields.ofKey(source.shaping());
    hasKey = !source.shaping().key().isEmpty();
  }

  @Override
  public List<Mutation> of(KeyedMessage message) {
    RowChange change = events.decode(message.value());
    ChangeEvent event = new ChangeEvent(message, change);
    return switch (change.kind()) {
      case CREATE, UPDATE -> event.upsert(requireNonNull(change.after()));
      case DELETE -> event.delete();
      case TOMBSTONE -> event.tombstone();
      case TRUNCATE -> event.truncate();
      case IGNORED -> List.of();
    };
  }

  /** One event, with the ways in which its row can be found. */
  private final class ChangeEvent {
    private final KeyedMessage message;
    private final Supplier<String> place;
    private final RowChange change;
    private final MessageKey messageKey;

    /** The key that the row had, if {@code before} leaves no doubt. */
    private final Optional<String> sureKey;

    /** The route, if the message key does not tell the row's key. */
    private final Optional<String> route;

    ChangeEvent(KeyedMessage message, RowChange change) {
      this.message = message;
      place = message.value().place();
      this.change = change;
      messageKey = MessageKey.of(message, events::decodeKey);
      sureKey = change.before().sureKey();
      route =
          followsMessageKeys && needsFollowing()
              ? messageKey.identity().map(identity -> Mutation.BY_MESSAGE_KEY + identity)
              : Optional.empty();
    }

    List<Mutation> upsert(RawRecord after) {
      if (after.problem() != null) {
        return List.of(bad(after));
      }
      Optional<String> found = hasKey ? shaper.keyOf(after) : told();
      if (found.isEmpty() && route.isEmpty()) {
        String noKey = "it has no message key; set `key` on the source";
        return List.of(bad(hasKey ? after : RawRecord.bad(place, noKey)));
      }
      String key = found.orElse("");
      boolean isUpdate = change.kind() == RowChange.Op.UPDATE;
      boolean mayMove = isUpdate && (sureKey.isEmpty() || !sureKey.equals(found));
      shaper.see(after);
      Mutation upsert =
          Unavailable.isIn(after)
              ? Mutation.of(Effect.PARTIAL_UPSERT, message, route.orElse(key), key)
              : Mutation.of(message, route.orElse(key), shaper.shape(after, key));

      List<Mutation> mutations = new ArrayList<>(2);
      sureKey
          .map(old -> removalByKey(old).withFields("", true))
          .or(() -> route.isEmpty() ? removalInDoubt() : Optional.empty())
          .filter(removal -> !removal.key().equals(key))
          .ifPresent(mutations::add);
      mutations.add(upsert.withFields(KeptFields.write(after), mayMove));
      if (isUpdate && isUnfollowed() && !messageKey.identity().equals(found)) {
        mutations.add(unfollowed());
      }
      return mutations;
    }

    List<Mutation> delete() {
      if (isUnfollowed()) {
        return List.of(unfollowed());
      }
      return List.of(
          sureKey
              .or(this::told)
              .map(this::removalByKey)
              .or(() -> route.map(own -> Mutation.of(Effect.REMOVAL_IN_DOUBT, message, own, "")))
              .or(this::removalInDoubt)
              .orElseGet(() -> bad(RawRecord.bad(place, RowChange.DELETE_WITHOUT_KEY))));
    }

    List<Mutation> tombstone() {
      return route
          .map(own -> Mutation.of(Effect.REMOVAL, message, own, ""))
          .or(() -> told().map(this::removalByKey))
          .stream()
          .toList();
    }

    List<Mutation> truncate() {
      if (partitions.getAsInt() > 1) {
        return List.of(bad(RawRecord.bad(place, TRUNCATE_IN_DOUBT)));
      }
      return KeyGroups.oneKeyEach().stream()
          .map(group -> Mutation.of(Effect.TRUNCATE, message, group, ""))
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

    private Mutation unfollowed() {
      return Mutation.ofLoss(source.alias(), source.origin().location(), KEYS_NOT_FOLLOWED);
    }

    private Mutation removalByKey(String key) {
      return route
          .map(own -> Mutation.of(Effect.REMOVAL_BY_KEY, message, own, key))
          .orElseGet(() -> Mutation.of(Effect.REMOVAL, message, key, key));
    }

    private Optional<Mutation> removalInDoubt() {
      BeforeImage before = change.before();
      return before
          .key()
          .map(key -> Mutation.of(Effect.REMOVAL_IN_DOUBT, message, key, key))
          .map(removal -> removal.withFields(KeptFields.write(before.realPart()), false));
    }

    private Mutation bad(RawRecord record) {
      ShapedRecord shaped = shaper.shape(record);
      return Mutation.of(message, route.or(this::told).orElse(shaped.key()), shaped);
    }
  }
}
