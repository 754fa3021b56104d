package dev.composite.job.deliver;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;

/**
 * How a target compares with the store. Programs read it as the JSON of {@code verify}.
 *
 * @param message why it could not be compared or mended, or nothing
 */
public record TargetReport(
    String target, State state, @JsonUnwrapped DifferenceCounts counts, String message) {
  public enum State {
    EQUAL,
    DIFFERS,
    MENDED,
    /** It cannot be read back. */
    UNREADABLE,
    /** It cannot be read back, and was sent everything again. */
    SENT_AGAIN,
    FAILED
  }

  /**
   * The rows that are not as the store has them. Only the first three counts are differences.
   *
   * @param onTheirWay changed since the last delivery of the running job
   * @param refused listed as {@code NOT_DELIVERED}
   * @param newestVersion the highest that the target has for a row that differs
   */
  public record DifferenceCounts(
      long missing,
      long extra,
      long changed,
      long onTheirWay,
      long refused,
      @JsonIgnore long newestVersion,
      List<Difference> samples) {
    public static final DifferenceCounts NONE = new DifferenceCounts(0, 0, 0, 0, 0, 0, List.of());
  }

  public TargetReport as(State other, String why) {
    return new TargetReport(target, other, counts, why);
  }
}
