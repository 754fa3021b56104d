package dev.composite.spi;

import java.time.Clock;
import java.util.List;
import java.util.Optional;

/** What a session has of its job. Any thread may use it, and a change is durable on return. */
public interface DeliveryContext {
  /** The composite's id. */
  String composite();

  Clock clock();

  /** Throws if another job or task has taken the target over. Call it just before each commit. */
  void checkFence();

  /** What was last remembered; nothing at first. */
  String memo();

  /** It is stored, and so must hold no secret. */
  void remember(String memo);

  /** Whether the target has been brought level, since it was bound or last invalidated. */
  boolean wasDelivered();

  /**
   * Has every row written again. Call it in {@link TargetSession#open}, before a change that a
   * crash would hide, such as adding a column.
   */
  void invalidate();

  /**
   * All the columns that {@link #recordColumns} was last given. Absent if the target has been
   * written, and they were never recorded.
   */
  Optional<List<String>> recordedColumns();

  /** Records the columns that are written, and lists those left behind as {@code STALE_COLUMN}. */
  void recordColumns(List<String> written, List<String> stale);
}
