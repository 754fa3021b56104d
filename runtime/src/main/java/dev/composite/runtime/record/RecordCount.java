package dev.composite.runtime.record;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.FieldType;
import dev.composite.spi.FurtherPages;
import dev.composite.spi.RawRecord;
import dev.composite.spi.RecordSink;
import java.util.Map;

/** Counts the records of a download whose server has said how many there are. */
final class RecordCount implements RecordSink {
  private final RecordSink sink;
  private long count;
  private boolean goesOn = true;

  RecordCount(RecordSink sink) {
    this.sink = sink;
  }

  /** A read that its sink has stopped tells nothing. */
  void refuseFewerThan(long announced, String file) {
    if (goesOn && count < announced) {
      throw FurtherPages.unreadable(
          file,
          "it has %s of the %s records that its headers announce".formatted(count, announced),
          "");
    }
  }

  @Override
  public void header(String source, FieldNames fields, Map<String, FieldType> types) {
    sink.header(source, fields, types);
  }

  @Override
  public void assume(String assumption) {
    sink.assume(assumption);
  }

  @Override
  public void delimiter(char delimiter) {
    sink.delimiter(delimiter);
  }

  @Override
  public boolean needs(String field) {
    return sink.needs(field);
  }

  @Override
  public void currency(String field, String currency) {
    sink.currency(field, currency);
  }

  @Override
  public boolean record(RawRecord record) {
    count++;
    goesOn = sink.record(record);
    return goesOn;
  }
}
