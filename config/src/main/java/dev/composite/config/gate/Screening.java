package dev.composite.config.gate;

import org.jspecify.annotations.Nullable;

/**
 * How a window came through the fan-out checks.
 *
 * @param fanout why its rows are held, if they are held for review
 * @param answered the number of the last fan-out review that a release has ended; an approval is
 *     used once
 */
public record Screening(Breach.@Nullable Fanout fanout, long answered) {
  public static final Screening NONE = new Screening(null, 0);
}
