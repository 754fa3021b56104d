package dev.composite.connectors.formats;

import dev.composite.spi.RecordSink;
import java.util.Locale;
import java.util.function.Supplier;

/** Any number of totals, as one assumption. */
final class RowsLeftOut {
  private String firstPlace = "";
  private long count;

  void add(Supplier<String> place) {
    if (count++ == 0) {
      firstPlace = place.get();
    }
  }

  /** The words come before the first one's place. */
  void tell(RecordSink sink, String words) {
    if (count > 0) {
      String more = count == 1 ? "" : String.format(Locale.ROOT, " and %,d more", count - 1);
      sink.assume(AsWritten.TOTALS.unless(words + firstPlace + more));
    }
  }
}
