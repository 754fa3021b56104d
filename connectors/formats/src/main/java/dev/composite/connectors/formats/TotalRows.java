package dev.composite.connectors.formats;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Texts;
import dev.composite.config.value.WrittenNumber;
import dev.composite.spi.RawRecord;
import dev.composite.spi.RecordSink;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Leaves out a table's last row if it is labelled as a total and adds up. Notes and statistics may
 * follow it. The last few rows are held back, and the file is read again for its sums only if one
 * has such a label.
 */
final class TotalRows implements RecordSink {
  private static final int ROWS_HELD = 5;
  private static final String WORDS =
      "(?:(?:grand|sub)[-"
          + " ]?)?totals?|sum|(?:gesamt|end|zwischen)?summe|gesamt(?:betrag|ergebnis)?|insgesamt|total[et]|totaux|totaal|summa|suma|soma|i"
          + " alt|yhteensä|razem|celkem|toplam|итого|всего|合計|合计|总计|総計|합계";
  private static final Pattern ONLY_A_LABEL = Pattern.compile("(?iU)\\W*(?:" + WORDS + ")\\W*");
  private static final Pattern WITH_A_LABEL = Pattern.compile("(?iU)\\b(?:" + WORDS + ")\\b");

  private static final Pattern OF_A_STATISTIC =
      Pattern.compile(
          "(?iU)\\W*(?:average|avg|mean|median|count|min(?:imum)?|max(?:imum)?|durchschnitt|mittelwert|anzahl|moyenne|promedio)\\W*");

  private final RecordSink sink;
  private final Deque<RawRecord> held = new ArrayDeque<>();

  private @Nullable RawRecord first;
  private long handedOn;
  private boolean stopped;
  private boolean hadTotal;

  /** One pass over the file. */
  interface Pass {
    void into(RecordSink rows) throws IOException;
  }

  private TotalRows(RecordSink sink) {
    this.sink = sink;
  }

  /** Returns whether the table ends in a total that adds up, which shows that it is complete. */
  static boolean read(Layout layout, RecordSink sink, Pass pass) throws IOException {
    if (layout.takesAsWritten(AsWritten.TOTALS)) {
      pass.into(sink);
      return false;
    }
    TotalRows rows = new TotalRows(sink);
    pass.into(rows);
    rows.leaveOutFooter(pass);
    rows.noteTotalOnTop(pass);
    return rows.hadTotal;
  }

  @Override
  public void header(String source, FieldNames fields, Map<String, FieldType> types) {

    sink.header(source, fields, types);
  }

  @Override
  public void assume(String assumption) {
    sink.assume(assumption);
  }

  @Override
  public boolean record(RawRecord record) {
    first = requireNonNullElse(first, record);
    held.add(record);
    return held.size() <= ROWS_HELD || handOn();
  }

  private void leaveOutFooter(Pass pass) throws IOException {
    while (!stopped && !held.isEmpty() && !isFooter()) {
      handOn();
    }
    if (stopped || held.isEmpty()) {
      return;
    }
    ColumnSums sums = new ColumnSums(0, handedOn);
    pass.into(sums);
    while (!stopped && !held.isEmpty()) {
      RawRecord row = held.getFirst();
      if (has(row, WITH_A_LABEL.asPredicate())) {
        // A name such as Total Energies may equal a single row above it by chance.
        if (sums.addUpTo(row, has(row, ONLY_A_LABEL.asMatchPredicate()) ? 1 : 2)) {
          assume(AsWritten.TOTALS.unless("a total at " + row.place().get()));
          held.removeFirst();
          hadTotal = true;
          leaveOutStatistics();
          continue;
        }
        if (!isNote(row) && (has(row, ONLY_A_LABEL.asMatchPredicate()) || sums.hasSumIn(row))) {
          assume(
              "no total at %s (it does not add up; `where` can leave it out)"
                  .formatted(row.place().get()));
        }
      }
      sums.add(row);
      handOn();
    }
  }

  private void leaveOutStatistics() {
    held.stream()
        .filter(TotalRows::isStatistic)
        .forEach(row -> assume(AsWritten.TOTALS.unless("a statistic at " + row.place().get())));
    held.removeIf(TotalRows::isStatistic);
  }

  /** It has been handed on long before anything is known of it. */
  private void noteTotalOnTop(Pass pass) throws IOException {
    if (stopped || first == null || !has(first, WITH_A_LABEL.asPredicate())) {
      return;
    }
    ColumnSums sums = new ColumnSums(1, handedOn - 1);
    pass.into(sums);
    if (sums.hasSumIn(first)) {
      assume(
          "no total at %s (only a last row is one; `where` can leave it out)"
              .formatted(first.place().get()));
    }
  }

  private boolean handOn() {
    handedOn++;
    stopped = !sink.record(held.removeFirst());
    return !stopped;
  }

  /**
   * Whether the held rows start with a labelled one, and are all labelled ones, statistics or
   * notes.
   */
  private boolean isFooter() {
    return has(held.getFirst(), WITH_A_LABEL.asPredicate())
        && held.stream()
            .allMatch(
                row -> has(row, WITH_A_LABEL.asPredicate()) || isStatistic(row) || isNote(row));
  }

  private static boolean isStatistic(RawRecord row) {
    List<String> words =
        row.values().stream()
            .map(cell -> Texts.excerpt(cell.text()))
            .filter(text -> !text.isBlank() && WrittenNumber.of(text) == null)
            .toList();
    return words.size() == 1 && OF_A_STATISTIC.matcher(words.get(0)).matches();
  }

  private static boolean isNote(RawRecord row) {
    return !has(row, text -> WrittenNumber.of(text) != null);
  }

  private static boolean has(RawRecord row, Predicate<String> cell) {
    return row.values().stream().map(value -> Texts.excerpt(value.text())).anyMatch(cell);
  }
}
