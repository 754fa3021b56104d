package dev.composite.job.record;

import dev.composite.config.value.Convention;
import java.util.function.Supplier;

/**
 * What a column, a file or a source shows of how it writes numbers and dates.
 *
 * @param mark the decimal mark
 * @param order of the day and the month
 */
record Conventions(Convention mark, Convention order) {
  static final Conventions UNTOLD = new Conventions(Convention.UNTOLD, Convention.UNTOLD);

  Conventions and(Conventions other) {
    return new Conventions(mark.and(other.mark), order.and(other.order));
  }

  /** The fallback is asked only for what these do not tell. */
  Conventions or(Supplier<Conventions> fallback) {
    if (mark != Convention.UNTOLD && order != Convention.UNTOLD) {
      return this;
    }
    Conventions other = fallback.get();
    return new Conventions(mark.or(other::mark), order.or(other::order));
  }
}
