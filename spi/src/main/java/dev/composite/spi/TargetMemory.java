package dev.composite.spi;

import java.io.IOException;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/**
 * What the store keeps for one {@link WholeTableTarget}. Each change is durable when it returns.
 */
public interface TargetMemory {
  /** Takes one page of places, and returns whether they are cleared. */
  interface Clearing {
    boolean clear(List<String> places) throws IOException;
  }

  /** The job's own, for the times that a memo holds. */
  Clock clock();

  /** Nothing at first. */
  String memo();

  /** It is stored, and so must hold no secret. It throws if another job has taken over. */
  void remember(String memo);

  /**
   * Records places, such as cells, before they are written. Returns those that this delivery has
   * claimed already.
   */
  Set<String> claim(Collection<String> places);

  /**
   * Hands over the places that earlier deliveries have claimed and this one has not, and forgets
   * those that are cleared. To keep only a part of a page, claim that part.
   */
  void clearUnclaimed(Clearing clearing) throws IOException;
}
