package dev.composite.connectors.kafka;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.value.Keys;
import dev.composite.connectors.record.KeptFields;
import dev.composite.connectors.record.RawRecord;
import dev.composite.connectors.record.RecordShaper;
import dev.composite.connectors.record.ShapedRecord;
import dev.composite.connectors.record.Unavailable;
import dev.composite.operators.codec.Unpacker;
import dev.composite.operators.flow.Parcel;
import dev.composite.operators.flow.SourceContent;
import dev.composite.operators.runtime.Bundling;
import dev.composite.operators.runtime.Initializer;
import dev.composite.operators.runtime.Ports;
import java.io.IOException;
import java.util.function.Supplier;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/**
 * Applies a topic's edits by route, and emits what each does to a row of the source. It does what
 * needs an earlier message: it finds a tombstone's row, fills in unavailable values, orders
 * messages from different partitions, and clears a bad record that has been mended.
 */
public final class Changelog extends KeyedProcessFunction<String, Parcel, Edit>
    implements Bundling<Edit> {
  private static final long serialVersionUID = 1;

  private final Plan plan;
  private final SourcePlan source;
  private transient EditMemory memory;
  private transient RecordShaper shaper;
  private transient KeptFields keptFields;

  public Changelog(Plan plan, SourcePlan source) {
    this.plan = plan;
    this.source = source;
  }

  @Initializer
  @Override
  public void connect(Ports<Edit> ports) {
    memory = new EditMemory(ports, getRuntimeContext());
    shaper = new RecordShaper(plan, source);
    keptFields = new KeptFields();
  }

  @Override
  public void processElement(Parcel edits, Context context, Collector<Edit> output)
      throws IOException {
    for (Unpacker unpacker = edits.records().unpack(); unpacker.hasMore(); ) {
      apply(Edit.FORMAT.read(unpacker), output);
    }
  }

  /** The source's table has all that a row is listed for. */
  @Override
  public void restate() {}

  @Override
  public void endWindow() {}

  private void apply(Edit arrived, Collector<Edit> output) throws IOException {
    LastEdit last = LastEdit.unpack(memory.recall(arrived.route()));
    if (last.supersedes(arrived)) {
      return;
    }
    Edit edit = arrived.kind() == Edit.Kind.PARTIAL_UPSERT ? complete(arrived, last) : arrived;

    if (edit.kind() == Edit.Kind.BAD_RECORD) {
      output.collect(edit.resolvedTo(ShapedRecord.keyOfPlace(edit.route()), edit.content()));
      memory.remember(
          new LastEdit(
                  last.partition(),
                  last.timestamp(),
                  last.key(),
                  edit.fields().isEmpty() ? last.fields() : edit.fields(),
                  true)
              .pack());
      return;
    }
    if (last.listsBadRecord()) {
      output.collect(
          edit.resolvedTo(ShapedRecord.keyOfPlace(edit.route()), SourceContent.PACKED_NOTHING));
    }
    if (edit.kind() == Edit.Kind.REMOVAL) {
      remove(edit, last, output);
    } else {
      output.collect(edit.resolvedTo(edit.key(), edit.content()));
      memory.remember(
          new LastEdit(edit.partition(), edit.timestamp(), edit.key(), edit.fields(), false)
              .pack());
    }
  }

  private void remove(Edit edit, LastEdit last, Collector<Edit> output) throws IOException {
    String key = last.key().isEmpty() ? edit.key() : last.key();
    if (!key.isEmpty()) {
      output.collect(edit.resolvedTo(key, SourceContent.PACKED_NOTHING));
    }
    memory.rememberRemoval(new LastEdit(edit.partition(), edit.timestamp(), "", "", false).pack());
  }

  private Edit complete(Edit edit, LastEdit last) {
    Supplier<String> place = () -> source.origin().location() + " key " + Keys.label(edit.key());
    RawRecord record = keptFields.read(edit.fields(), place);
    if (!last.fields().isEmpty()) {
      record = Unavailable.filledFrom(keptFields.read(last.fields(), place), record);
    }
    ShapedRecord shaped = shaper.shape(record, edit.key());
    return new Edit(
        shaped.hasOwnKey() ? Edit.Kind.UPSERT : Edit.Kind.BAD_RECORD,
        edit.route(),
        edit.partition(),
        edit.offset(),
        edit.timestamp(),
        edit.key(),
        shaped.content().pack(),
        KeptFields.write(record));
  }
}
