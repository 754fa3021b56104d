package dev.composite.spi.files;

import dev.composite.spi.ForwardingSink;
import dev.composite.spi.FurtherPages;
import dev.composite.spi.RawRecord;
import dev.composite.spi.RecordSink;

/** Counts the records of a download whose server has said how many there are. */
final class RecordCount extends ForwardingSink {
  private long count;
  private boolean goesOn = true;

  RecordCount(RecordSink sink) {
    super(sink);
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
  public boolean record(RawRecord record) {
    count++;
    goesOn = super.record(record);
    return goesOn;
  }
}
