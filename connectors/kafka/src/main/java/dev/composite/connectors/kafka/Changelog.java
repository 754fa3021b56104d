package dev.composite.connectors.kafka;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.job.debezium.BeforeImage;
import dev.composite.job.debezium.RowChange;
import dev.composite.job.record.KeptFields;
import dev.composite.job.record.RecordShaper;
import dev.composite.job.record.ShapedRecord;
import dev.composite.operators.flow.Parcel;
import dev.composite.operators.runtime.Bundling;
import dev.composite.operators.runtime.Initializer;
import dev.composite.operators.runtime.Ports;
import dev.composite.operators.state.CachedShelf;
import dev.composite.packed.Unpacker;
import dev.composite.spi.RawRecord;
import dev.composite.spi.connect.Unavailable;
import java.io.IOException;
import java.util.Optional;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/**
 * Applies a topic's edits by route, and emits what each does to a row of the source. It does what
 * needs an earlier message: it finds the row of a delete or a key change, fills in unavailable
 * values, orders messages from different partitions, and clears a bad record that has been mended.
 */
final class Changelog extends KeyedProcessFunction<String, Parcel, Edit> implements Bundling<Edit> {
  private static final long serialVersionUID = 1;

  private final Plan plan;
  private final SourcePlan source;

  private transient Ports<Edit> ports;
  private transient EditMemory memory;
  private transient RecordShaper shaper;
  private transient KeptFields keptFields;

  public Changelog(Plan plan, SourcePlan source) {
    this.plan = plan;
    this.source = source;
  }

  @Initializer
  @Override
  public void connect(Ports<Edit> connected) {
    ports = connected;
    memory = new EditMemory(ports, getRuntimeContext());
    shaper = new RecordShaper(plan, source);
    keptFields = new KeptFields();
  }

  @Override
  public void processElement(Parcel edits, Context context, Collector<Edit> unused)
      throws IOException {
    for (Unpacker unpacker = edits.records().unpack(); unpacker.hasMore(); ) {
      Edit edit = Edit.FORMAT.read(unpacker);
      if (edit.kind() == Edit.Kind.TRUNCATE) {
        truncate(edit, edits.address());
      } else {
        apply(edit, LastEdit.unpack(memory.recall(edit.route())));
      }
    }
  }

  /** The source's table has all that a row is listed for. */
  @Override
  public void restate() {}

  @Override
  public void endWindow() {}

  private void apply(Edit edit, LastEdit last) throws IOException {
    if (last.supersedes(edit)) {
      return;
    }
    switch (edit.kind()) {
      case UPSERT -> upsert(edit, last);
      case PARTIAL_UPSERT -> apply(complete(edit, last), last);
      case BAD_RECORD -> list(edit, last);
      case REMOVAL -> remove(edit, last);
      case REMOVAL_BY_KEY -> removeByKey(edit, last);
      case REMOVAL_IN_DOUBT -> removeInDoubt(edit, last);
      case TRUNCATE -> throw new IllegalArgumentException("A truncate has no one route");
    }
  }

  private void upsert(Edit edit, LastEdit last) {
    LastEdit next = last.afterUpsert(edit);
    clearBadRecord(edit, last);
    if (next.identifiesRow() && !next.key().equals(last.key())) {
      emitRemoval(edit, last.key());
    }
    ports.emit(edit.resolvedTo(edit.key(), edit.content()));
    memory.remember(next.pack());
  }

  /** The row stays as it was, unless it has left its key. */
  private void list(Edit edit, LastEdit last) {
    ports.emit(edit.resolvedTo(ShapedRecord.keyOfPlace(edit.route()), edit.content()));
    boolean moved =
        edit.mayMove()
            && last.identifiesRow()
            && !shaper.keyOf(read(edit.fields(), edit)).equals(Optional.of(last.key()));
    if (moved) {
      emitRemoval(edit, last.key());
    }
    memory.remember(last.afterBadRecord(edit, moved ? "" : last.key()).pack());
  }

  private void remove(Edit edit, LastEdit last) throws IOException {
    clearBadRecord(edit, last);
    if (last.isShared()) {
      memory.remember(last.afterRemoval(edit).pack());
    } else {
      emitRemoval(edit, last.key().isEmpty() ? edit.key() : last.key());
      memory.rememberRemoval(last.afterRemoval(edit).pack());
    }
  }

  /** The message key goes first, since a column's default can pass for a key in {@code before}. */
  private void removeByKey(Edit edit, LastEdit last) throws IOException {
    if (!last.identifiesRow()) {
      ports.emit(edit);
    } else if (!edit.mayMove()) {
      remove(edit.removing(""), last);
    }
  }

  private void removeInDoubt(Edit edit, LastEdit last) throws IOException {
    boolean isFound =
        edit.isByMessageKey()
            ? !last.isShared()
            : !last.fields().isEmpty()
                && BeforeImage.agrees(read(edit.fields(), edit), read(last.fields(), edit));
    if (isFound) {
      remove(edit, last);
    } else {
      String place = TopicEvent.Message.place(source, edit.partition(), edit.offset());
      ShapedRecord bad = shaper.shape(RawRecord.bad(() -> place, RowChange.KEY_IN_DOUBT));
      ports.emit(edit.resolvedTo(bad.key(), bad.content().pack()));
    }
  }

  private void truncate(Edit truncate, int keyGroup) {
    CachedShelf routes = ports.shelf();
    routes.forEachKey(
        keyGroup,
        route -> {
          LastEdit last = LastEdit.unpack(routes.value());
          Edit edit = truncate.onRoute(route);
          clearBadRecord(edit, last);
          emitRemoval(edit, last.key());
          routes.setValue(null);
        });
  }

  private Edit complete(Edit edit, LastEdit last) {
    RawRecord record = read(edit.fields(), edit);
    boolean sameRow =
        !edit.isByMessageKey()
            || edit.key().equals(last.key())
            || (edit.mayMove() && !last.isShared());
    if (sameRow && !last.fields().isEmpty()) {
      record = Unavailable.filledFrom(read(last.fields(), edit), record);
    }
    return edit.shapedAs(shaper.shape(record, edit.key()))
        .withFields(KeptFields.write(record), edit.mayMove());
  }

  private RawRecord read(String fields, Edit edit) {
    return keptFields.read(
        fields, () -> TopicEvent.Message.place(source, edit.partition(), edit.offset()));
  }

  private void clearBadRecord(Edit edit, LastEdit last) {
    if (last.listsBadRecord()) {
      emitRemoval(edit, ShapedRecord.keyOfPlace(edit.route()));
    }
  }

  private void emitRemoval(Edit edit, String key) {
    if (!key.isEmpty()) {
      ports.emit(edit.removing(key));
    }
  }
}
