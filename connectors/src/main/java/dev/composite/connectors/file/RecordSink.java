package dev.composite.connectors.file;

import dev.composite.config.value.FieldNames;
import dev.composite.connectors.record.RawRecord;

/** Receives what a file holds, in order. */
public interface RecordSink {
  /** The fields of a file that names them before its records. */
  void header(String file, FieldNames fields);

  /** Returns whether to go on. */
  boolean record(RawRecord record);
}
