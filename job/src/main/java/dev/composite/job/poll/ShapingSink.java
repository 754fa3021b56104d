package dev.composite.job.poll;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.FieldType;
import dev.composite.job.record.RecordShaper;
import dev.composite.job.record.ShapedRecord;
import dev.composite.operators.flow.SourceContent;
import dev.composite.spi.RawRecord;
import dev.composite.spi.RecordSink;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.flink.metrics.Counter;
import org.jspecify.annotations.Nullable;

/** Shapes a read's records, and hands each on with its raw form. */
final class ShapingSink implements RecordSink {
  private final RecordShaper shaper;
  private final Counter recordsRead;
  private final List<String> assumptions = new ArrayList<>();
  private final BadRecords badRecords = new BadRecords();
  private final BiConsumer<RawRecord, ShapedRecord> receiver;
  private final Set<String> recordFields = new LinkedHashSet<>();
  private List<String> header = List.of();
  private @Nullable FieldNames lastFields;

  ShapingSink(
      RecordShaper shaper, Counter recordsRead, BiConsumer<RawRecord, ShapedRecord> receiver) {
    this.shaper = shaper;
    this.recordsRead = recordsRead;
    this.receiver = receiver;
  }

  /** For a whole read, in which a record that is left out is just not there. */
  static BiConsumer<RawRecord, ShapedRecord> into(PollOutput output) {
    return (raw, shaped) -> {
      if (!shaped.content().isNothing()) {
        output.add(shaped.key(), shaped.content());
      }
    };
  }

  /**
   * Ends a whole read with one record that stands for all that the source's {@code where} has left
   * out.
   */
  static void addFiltered(RecordShaper shaper, PollOutput output) {
    if (shaper.filtered() > 0) {
      output.add(
          ShapedRecord.keyOfPlace("filtered"),
          SourceContent.ofElements(Map.of(), shaper.filtered()));
    }
  }

  @Override
  public void header(String source, FieldNames fields, Map<String, FieldType> types) {
    shaper.seeHeader(source, fields, types);
    header = fields.names();
  }

  @Override
  public boolean record(RawRecord record) {
    ShapedRecord shaped = shaper.shape(record);
    shaper.refuseIfBad(shaped.content());
    badRecords.see(record, shaped);
    if (!record.fields().equals(lastFields)) {
      lastFields = record.fields();
      recordFields.addAll(lastFields.names());
    }
    receiver.accept(record, shaped);
    recordsRead.inc();
    return true;
  }

  @Override
  public void assume(String assumption) {
    assumptions.add(assumption);
  }

  @Override
  public boolean needs(String field) {
    return shaper.needs(field);
  }

  /** The fields that were declared; none for JSON. */
  List<String> headerFields() {
    return header;
  }

  /** The fields that any record had. */
  List<String> recordFields() {
    return List.copyOf(recordFields);
  }

  BadRecords badRecords() {
    return badRecords;
  }

  List<String> assumptions() {
    return assumptions;
  }
}
