package dev.composite.config.gate;

import org.jspecify.annotations.Nullable;

/**
 * How a window came through the fan-out checks.
 *
 * @param fanout why its rows are held, if they are held for review
 * @param allowed what would have held them, but for an approval
 * @param answered the number of the last fan-out review that a release has ended; an approval is
 *     used once
 */
public record GateOutcome(
    Breach.@Nullable Fanout fanout, Breach.@Nullable Fanout allowed, long answered) {
  public static final GateOutcome NONE = new GateOutcome(null, null, 0);
}
