package dev.composite.job.record;

import dev.composite.config.value.Convention;
import dev.composite.config.value.Digits;
import dev.composite.config.value.Numbers;
import dev.composite.config.value.Value;
import dev.composite.config.value.WrittenDate;
import dev.composite.config.value.WrittenNumber;
import dev.composite.spi.ForwardingSink;
import dev.composite.spi.RawRecord;
import dev.composite.spi.RecordSink;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The conventions that records show in any of their columns, used or not. */
final class Signs extends ForwardingSink {
  private static final Pattern DIGIT = Pattern.compile("\\d");

  /** Dotted dates say nothing of others, and 12-25-56 is as likely a code. */
  private static final Pattern DAY_AND_MONTH =
      Pattern.compile("\\d\\d?(?:/\\d\\d?/\\d\\d|-\\d\\d?-\\d{4})");

  private final Map<String, ColumnSigns> columns = new HashMap<>();
  private final Map<String, List<String>> currencies = new TreeMap<>();
  private boolean hasSemicolons;

  Signs() {
    this(record -> true);
  }

  /** Hands all on to another sink, so that one pass serves both. */
  Signs(RecordSink next) {
    super(next);
  }

  boolean hasSemicolons() {
    return hasSemicolons;
  }

  /** Those that a workbook's formats show, by field. */
  Map<String, List<String>> currencies() {
    return currencies;
  }

  Map<String, Conventions> byColumn() {
    return columns.entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, column -> column.getValue().shown()));
  }

  Conventions ofAll() {
    return columns.values().stream()
        .map(ColumnSigns::shown)
        .reduce(Conventions.UNTOLD, Conventions::and);
  }

  @Override
  public void delimiter(char delimiter) {
    hasSemicolons = delimiter == ';';
    super.delimiter(delimiter);
  }

  @Override
  public void currency(String field, String currency) {
    currencies.computeIfAbsent(field, unseen -> new ArrayList<>()).add(currency);
    super.currency(field, currency);
  }

  @Override
  public boolean record(RawRecord record) {
    for (int position = 0; position < record.values().size(); position++) {
      if (record.values().get(position) instanceof Value.Text cell) {
        columns
            .computeIfAbsent(record.fields().names().get(position), field -> new ColumnSigns())
            .see(Digits.inAscii(cell.text()));
      }
    }
    return super.record(record);
  }

  /** Digits that make no number or date, such as 1,2,3, show that it holds lists or codes. */
  private static final class ColumnSigns {
    private Convention mark = Convention.UNTOLD;
    private Convention order = Convention.UNTOLD;
    private boolean mayBeNumbers = true;
    private boolean mayBeDates = true;

    Conventions shown() {
      return new Conventions(
          mayBeNumbers ? mark : Convention.UNTOLD, mayBeDates ? order : Convention.UNTOLD);
    }

    void see(String cell) {
      if (mayBeNumbers && (cell.indexOf('.') >= 0 || cell.indexOf(',') >= 0)) {
        seeMark(cell);
      }
      if (mayBeDates
          && (cell.indexOf('/') > 0 || cell.indexOf('-') > 0)
          && DAY_AND_MONTH.matcher(cell).lookingAt()) {
        seeOrder(cell);
      }
    }

    private void seeMark(String cell) {
      if (mark == Convention.FIRST && Numbers.isPlain(cell)) {
        return;
      }
      WrittenNumber number = WrittenNumber.of(cell);
      if (number == null) {
        mayBeNumbers = !DIGIT.matcher(cell).find();
      } else {
        mark = mark.and(Convention.shownBy(number.withPoint() != null, number.withComma() != null));
      }
    }

    private void seeOrder(String cell) {
      WrittenDate date = WrittenDate.of(cell);
      if (date == null) {
        mayBeDates = false;
      } else {
        order = order.and(Convention.shownBy(date.dayFirst() != null, date.monthFirst() != null));
      }
    }
  }
}
