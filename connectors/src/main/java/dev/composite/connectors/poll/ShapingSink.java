package dev.composite.connectors.poll;

import dev.composite.config.plan.FileOrigin;
import dev.composite.config.value.FieldNames;
import dev.composite.connectors.file.RecordSink;
import dev.composite.connectors.record.RawRecord;
import dev.composite.connectors.record.RecordShaper;
import dev.composite.connectors.record.ShapedRecord;
import dev.composite.connectors.record.UnreadableSourceException;
import java.util.function.BiConsumer;
import org.apache.flink.metrics.Counter;

/** Shapes a file's records, and hands each on with its raw form. */
final class ShapingSink implements RecordSink {
  private final RecordShaper shaper;
  private final FileOrigin origin;
  private final Counter recordsRead;
  private final BiConsumer<RawRecord, ShapedRecord> receiver;

  ShapingSink(
      RecordShaper shaper,
      FileOrigin origin,
      Counter recordsRead,
      BiConsumer<RawRecord, ShapedRecord> receiver) {
    this.shaper = shaper;
    this.origin = origin;
    this.recordsRead = recordsRead;
    this.receiver = receiver;
  }

  @Override
  public void header(String file, FieldNames fields) {
    shaper.seeHeader(file, fields);
  }

  @Override
  public boolean record(RawRecord record) {
    ShapedRecord shaped = shaper.shape(record);
    if (origin.failsOnBadRecord() && shaped.badRecord().isPresent()) {
      throw new UnreadableSourceException(
          record.place().get()
              + " cannot be read: "
              + shaped.badRecord().get().detail()
              + ". Mend it, or remove `onBadRecord: fail` to leave such records out.");
    }
    receiver.accept(record, shaped);
    recordsRead.inc();
    return true;
  }
}
