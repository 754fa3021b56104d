package dev.composite.job.stream;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.job.debezium.BeforeImage;
import dev.composite.job.debezium.RowChange;
import dev.composite.job.record.KeptFields;
import dev.composite.job.record.RecordShaper;
import dev.composite.job.record.ShapedRecord;
import dev.composite.operators.runtime.Initializer;
import dev.composite.operators.runtime.Ports;
import dev.composite.operators.state.KeyGroups;
import dev.composite.operators.state.StateCache;
import dev.composite.spi.RawRecord;
import dev.composite.spi.connect.Unavailable;
import dev.composite.spi.flink.StreamEvent.KeyedMessage;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Applies a stream's mutations by {@linkplain Mutation#route route}, which is most often the
 * message's key, and emits what each does to a row of the source. It does what needs an earlier
 * message: it finds the row of a delete or a key change, fills in unavailable values, orders
 * messages from different partitions, and clears a bad record that has been mended.
 */
public final class Changelog extends MutationFunction {
  private static final long serialVersionUID = 1;

  private final Plan plan;
  private final SourcePlan source;

  private transient RecordShaper shaper;
  private transient KeptFields keptFields;

  public Changelog(Plan plan, SourcePlan source) {
    this.plan = plan;
    this.source = source;
  }

  @Initializer
  @Override
  public void connect(Ports<Mutation> connected) {
    super.connect(connected);
    shaper = new RecordShaper(plan, source);
    keptFields = new KeptFields();
  }

  @Override
  public String keyOf(Mutation mutation) {
    return mutation.route();
  }

  @Override
  void apply(Mutation mutation) throws IOException {
    if (mutation.effect() == Mutation.Effect.TRUNCATE) {
      truncate(mutation);
    } else {
      apply(mutation, LastMutation.unpack(recall(mutation.route())));
    }
  }

  private void apply(Mutation mutation, LastMutation last) throws IOException {
    if (last.supersedes(mutation)) {
      return;
    }
    switch (mutation.effect()) {
      case UPSERT -> upsert(mutation, last);
      case PARTIAL_UPSERT -> apply(complete(mutation, last), last);
      case BAD_RECORD -> list(mutation, last);
      case REMOVAL -> remove(mutation, last);
      case REMOVAL_BY_KEY -> removeByKey(mutation, last);
      case REMOVAL_IN_DOUBT -> removeInDoubt(mutation, last);
      case TRUNCATE -> throw new IllegalArgumentException("A truncate has no one route");
    }
  }

  private void upsert(Mutation mutation, LastMutation last) {
    LastMutation next = last.afterUpsert(mutation);
    clearBadRecord(mutation, last);
    if (next.identifiesRow() && !next.key().equals(last.key())) {
      emitRemoval(mutation, last.key());
    }
    ports.emit(mutation.resolvedTo(mutation.key(), mutation.content()));
    remember(next.pack());
  }

  /** The row stays as it was, unless it has left its key. */
  private void list(Mutation mutation, LastMutation last) {
    ports.emit(mutation.resolvedTo(ShapedRecord.keyOfPlace(mutation.route()), mutation.content()));
    boolean moved =
        mutation.mayMove()
            && last.identifiesRow()
            && !shaper.keyOf(read(mutation.fields(), mutation)).equals(Optional.of(last.key()));
    if (moved) {
      emitRemoval(mutation, last.key());
    }
    remember(last.afterBadRecord(mutation, moved ? "" : last.key()).pack());
  }

  private void remove(Mutation mutation, LastMutation last) throws IOException {
    clearBadRecord(mutation, last);
    if (last.isShared()) {
      remember(last.afterRemoval(mutation).pack());
    } else {
      emitRemoval(mutation, last.key().isEmpty() ? mutation.key() : last.key());
      rememberRemoval(last.afterRemoval(mutation).pack());
    }
  }

  /** The message key goes first, since a column's default can pass for a key in {@code before}. */
  private void removeByKey(Mutation mutation, LastMutation last) throws IOException {
    if (!last.identifiesRow()) {
      ports.emit(mutation);
    } else if (!mutation.mayMove()) {
      remove(mutation.removing(""), last);
    }
  }

  private void removeInDoubt(Mutation mutation, LastMutation last) throws IOException {
    boolean isFound =
        mutation.isByMessageKey()
            ? !last.isShared()
            : !last.fields().isEmpty()
                && BeforeImage.agrees(
                    read(mutation.fields(), mutation), read(last.fields(), mutation));
    if (isFound) {
      remove(mutation, last);
    } else {
      ShapedRecord bad = shaper.shape(RawRecord.bad(placeOf(mutation), RowChange.KEY_IN_DOUBT));
      ports.emit(mutation.resolvedTo(bad.key(), bad.content().pack()));
    }
  }

  private void truncate(Mutation truncate) {
    StateCache routes = ports.keyedState();
    routes.forEachKey(
        KeyGroups.of(truncate.route()),
        route -> {
          LastMutation last = LastMutation.unpack(routes.value());
          Mutation mutation = truncate.onRoute(route);
          clearBadRecord(mutation, last);
          emitRemoval(mutation, last.key());
          routes.setValue(null);
        });
  }

  private Mutation complete(Mutation mutation, LastMutation last) {
    RawRecord record = read(mutation.fields(), mutation);
    boolean sameRow =
        !mutation.isByMessageKey()
            || mutation.key().equals(last.key())
            || (mutation.mayMove() && !last.isShared());
    if (sameRow && !last.fields().isEmpty()) {
      record = Unavailable.filledFrom(read(last.fields(), mutation), record);
    }
    return mutation
        .shapedAs(shaper.shape(record, mutation.key()))
        .withFields(KeptFields.write(record), mutation.mayMove());
  }

  private RawRecord read(String fields, Mutation mutation) {
    return keptFields.read(fields, placeOf(mutation));
  }

  private Supplier<String> placeOf(Mutation mutation) {
    return KeyedMessage.place(source.origin(), mutation.partition(), mutation.offset());
  }

  private void clearBadRecord(Mutation mutation, LastMutation last) {
    if (last.listsBadRecord()) {
      emitRemoval(mutation, ShapedRecord.keyOfPlace(mutation.route()));
    }
  }

  private void emitRemoval(Mutation mutation, String key) {
    if (!key.isEmpty()) {
      ports.emit(mutation.removing(key));
    }
  }
}
