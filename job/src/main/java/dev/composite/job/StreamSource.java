package dev.composite.job;

import dev.composite.config.plan.SourcePlan;
import dev.composite.operators.flow.SourceEvent;
import dev.composite.spi.RecordSink;
import dev.composite.spi.RecordSource;
import org.apache.flink.streaming.api.datastream.DataStream;

/** A source that needs Flink's own source API. Its {@link #read} is used only for samples. */
public interface StreamSource extends RecordSource {
  /**
   * What a stream gives.
   *
   * @param rows its keyed events; those of one key in order, and so from one subtask
   * @param reports how each of its readers stands. A reader also reports with its first event after
   *     each barrier, or the job would take it for idle.
   */
  record Events(DataStream<SourceEvent> rows, DataStream<SourceEvent> reports) {}

  Events addTo(SourceGraph graph);

  /** How many of its operators have keyed state, so that memory is set aside for them. */
  int statefulOperators(SourcePlan source);

  @Override
  default boolean isStream() {
    return true;
  }

  /** Validation does not wait for a stream. */
  @Override
  default void readFields(RecordSink sink) {}
}
