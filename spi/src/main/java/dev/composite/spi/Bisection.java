package dev.composite.spi;

import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Finds the items at fault in a page that a system takes or refuses only as a whole. */
public final class Bisection {
  /**
   * Writes all the items or none.
   *
   * @param <T> a row or a message
   * @param <R> the reason for a refusal
   * @param <E> a failure that is no item's fault
   */
  public interface PageAttempt<T, R, E extends Exception> {
    /** Returns why they were refused, if they were. */
    Optional<R> write(List<T> items) throws E;
  }

  private Bisection() {}

  /** Writes all that can be written, in order. A refused page is halved until an item is alone. */
  public static <T, R, E extends Exception> void write(
      List<T> page, PageAttempt<T, R, E> attempt, BiConsumer<T, R> refused) throws E {
    Optional<R> refusal = attempt.write(page);
    if (refusal.isPresent() && page.size() > 1) {
      write(page.subList(0, page.size() / 2), attempt, refused);
      write(page.subList(page.size() / 2, page.size()), attempt, refused);
    } else if (refusal.isPresent()) {
      page.forEach(item -> refused.accept(item, refusal.get()));
    }
  }
}
