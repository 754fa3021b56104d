package dev.composite.connectors.formats;

import dev.composite.config.value.Currencies;
import dev.composite.spi.RecordSink;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** The currencies that a sheet's number formats show in each of its columns. */
final class ShownCurrencies {
  /** As in [$€-407], where a locale follows the symbol. */
  private static final Pattern BRACKETED = Pattern.compile("\\[\\$([^]-]*)[^]]*]");

  /** Later sections, colours, padding, quotes and the number's own places. */
  private static final Pattern LAYOUT =
      Pattern.compile(";.*|\\[[^]]*]|[_*].|[\"\\\\\\h()+-]|[#0?][#0?,.]*");

  private record Shown(int column, String currency) {}

  private final Map<String, String> byFormat = new HashMap<>();
  private final Map<Shown, Long> lastRows = new LinkedHashMap<>();

  /** For each number but zero. The column counts from 1. */
  void see(Workbook.NumberStyle format, long row, int column) {
    String currency = byFormat.computeIfAbsent(format.code(), ShownCurrencies::currencyIn);
    if (!currency.isEmpty()) {
      lastRows.put(new Shown(column, currency), row);
    }
  }

  /** Tells of those below the table's header. */
  void tell(RecordSink sink, TableLines table, CellRange range) {
    lastRows.forEach(
        (shown, row) ->
            table
                .fieldAt(row, shown.column() - range.firstColumn())
                .ifPresent(field -> sink.currency(field, shown.currency())));
  }

  private static String currencyIn(String code) {
    String literal = LAYOUT.matcher(BRACKETED.matcher(code).replaceAll("$1")).replaceAll("");
    return Currencies.isOne(literal) ? literal : "";
  }
}
