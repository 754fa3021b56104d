package dev.composite.job.deliver;

import dev.composite.store.log.KeyRange;
import java.util.List;
import java.util.Set;

/**
 * One range of a window's keys, as a target's first subtask offers it to the others.
 *
 * @param ticket differs for each share
 * @param segments the ids of those that have the window's changes
 * @param after the rows whose version is after this are sent
 */
record Share(
    String ticket,
    Invitation invitation,
    Set<Long> segments,
    long after,
    KeyRange keys,
    boolean isLoad) {
  /** The result of one that was not written whole. Any other is the number of its rows. */
  static final long FAILED = -1;

  /**
   * What stays the same for as long as the first subtask's writer is open.
   *
   * @param writer differs for each that is opened
   * @param claim of the first subtask on the target
   * @param ofTarget as {@link SharedTarget.Sharing} gives it
   */
  record Invitation(String writer, long claim, List<String> columns, String ofTarget) {}
}
