package dev.composite.connectors.formats;

import dev.composite.spi.RecordSink;

/** Receives the rows of delimited text or of a sheet, and is told where they are set apart. */
interface TableSink extends RecordSink {
  /** Blank lines, or others that are no records, come before the next record. */
  default void gap() {}
}
