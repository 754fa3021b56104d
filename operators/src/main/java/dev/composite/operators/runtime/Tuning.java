package dev.composite.operators.runtime;

import java.io.Serializable;

/**
 * Sizes that change speed and memory, and never a result.
 *
 * @param bundleBytes the heap that one subtask of an operator may fill with changes
 * @param cacheBytes the most heap that it may fill with state
 * @param pageEntries the items of a bag that lie inline, and then on each page
 * @param eagerRows the multiplied rows that one key may gain without waiting for the window's end
 */
public record Tuning(long bundleBytes, long cacheBytes, int pageEntries, long eagerRows)
    implements Serializable {
  public static final Tuning DEFAULT = new Tuning(16 << 20, 256 << 20, 50, 1_000);
}
