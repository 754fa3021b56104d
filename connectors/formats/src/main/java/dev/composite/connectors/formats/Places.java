package dev.composite.connectors.formats;

import java.util.Locale;
import java.util.function.Consumer;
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

  /** Such as "row 4 and 2 more". */
  void ifAny(Consumer<String> tell) {
    if (count > 0) {
      tell.accept(
          first + (count > 1 ? String.format(Locale.ROOT, " and %,d more", count - 1) : ""));
    }
  }
}
