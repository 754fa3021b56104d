package dev.composite.spi.flink;

import dev.composite.spi.RecordSink;
import dev.composite.spi.RecordSource;
import java.util.Map;
import org.apache.flink.api.connector.source.Source;

/**
 * A partitioned log of keyed messages, which is read in parallel. The connector only gives the
 * messages. The job applies them as upserts, tombstones or Debezium's events, puts them in order,
 * and lists what was lost. {@link #read} is used only for samples.
 */
public interface StreamSource extends RecordSource {
  /**
   * Reads each partition in order, from its beginning. An outage must not fail the job: a reader
   * emits it as its {@link StreamEvent.ReaderStatus}, and waits.
   */
  Source<StreamEvent, ?, ?> source(StreamContext context);

  /**
   * Whether the stream has gone back to before any of these messages, which are by partition, as
   * after a restore. It is asked only when there is a doubt, and again if it throws a {@link
   * dev.composite.spi.ConnectorException}.
   */
  boolean hasRewound(Map<Integer, OffsetAndTime> lastRead);

  @Override
  default boolean isStream() {
    return true;
  }

  /** Validation does not wait for a stream. */
  @Override
  default void readFields(RecordSink sink) {}
}
