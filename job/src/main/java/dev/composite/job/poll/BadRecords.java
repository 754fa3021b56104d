package dev.composite.job.poll;

import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.job.record.ShapedRecord;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.ForwardingSink;
import dev.composite.spi.RawRecord;
import dev.composite.spi.RecordSink;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells a file of nothing but bad records, which must not pass for one without rows. */
final class BadRecords {
  private boolean hasGood;
  private @Nullable String first;

  /** Counts the records that cannot be parsed, and those that do not fit the definition. */
  void see(RawRecord record, ShapedRecord shaped) {
    hasGood |= shaped.content().hasRows();
    if (!hasGood) {
      see(
          record,
          shaped.content().allFindings().stream()
              .filter(finding -> finding.code() == ActivityCode.BAD_RECORD)
              .map(Finding::detail)
              .findFirst());
    }
  }

  /** Counts only the records that cannot be parsed. A null is a changelog's tombstone. */
  RecordSink watching(RecordSink sink) {
    return new ForwardingSink(sink) {
      /** A batch is kept whole, since a later definition may read more of it. */
      @Override
      public boolean needs(String field) {
        return true;
      }

      @Override
      public boolean record(RawRecord record) {
        see(
            record,
            Optional.ofNullable(record.problem())
                .filter(problem -> !problem.equals(RawRecord.NULL)));
        return sink.record(record);
      }
    };
  }

  void refuseIfAll(String file) {
    if (!hasGood && first != null) {
      throw ConnectorException.misconfigured(
          ("No record of %s can be read. The first is %s. Mend the file or the source's properties,"
                  + " or export it again.")
              .formatted(file, first));
    }
  }

  private void see(RawRecord record, Optional<String> problem) {
    hasGood |= problem.isEmpty();
    if (first == null && problem.isPresent()) {
      first = record.place().get() + ": " + problem.get();
    }
  }
}
