package dev.composite.spi;

import dev.composite.config.plan.Target;
import dev.composite.config.value.Schema;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A target that takes the whole table, one published version at a time, and only when it has
 * changed. An {@link IOException} counts as a transient {@link ConnectorException}. After any
 * failure the latest version is offered, with growing pauses. A {@link VersionTarget} is the simple
 * case. Its table is emptied only after a review.
 *
 * <p>It is never sent a cell that has failed. To leave that row out would remove it, so nothing is
 * sent until it is mended, unless the target is a {@link CellTarget}.
 */
public interface WholeTableTarget extends Target {
  /** The key of a refusal whose rows the service does not name. */
  String THE_IMPORT = "the import";

  /** The help of the property that sets {@link #every}. */
  String EVERY = "The least time between two deliveries of a running job. Default 1m.";

  Duration USUALLY_EVERY = Duration.ofMinutes(1);

  /** The least time from the start of one delivery to the start of the next, in a running job. */
  Duration every();

  /**
   * Fails if it cannot be written, and changes nothing. It is called as a job starts, and by {@code
   * composite check}.
   *
   * @param memo the last {@link TargetMemory#memo}
   */
  void check(String memo) throws IOException;

  /**
   * Returns the rows that were refused, each key with its reason, once the others are durable.
   *
   * @param rows in key order, streamed from the store, and valid only during the call
   */
  Map<String, String> replace(
      Schema columns, long version, Stream<TargetRow> rows, TargetMemory memory) throws IOException;
}
