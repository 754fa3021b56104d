package dev.composite.connectors.formats;

import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;

/** Any number of places in a file, for one assumption. */
final class Places {
  private String first = "";
  private long count;

  void add(Supplier<String> place) {
    if (count++ == 0) {
      first = place.get();
    }
  }

  /** Such as "row 4 and 2 more"; empty if there are none. */
  Optional<String> told() {
    String more = count > 1 ? String.format(Locale.ROOT, " and %,d more", count - 1) : "";
    return count == 0 ? Optional.empty() : Optional.of(first + more);
  }
}
