package dev.composite.connectors.jdbc;

import dev.composite.config.value.FieldType;
import dev.composite.config.value.Numbers;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Times;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueJson;
import dev.composite.spi.Ancestry;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.RawRecord;
import dev.composite.spi.RecordSink;
import dev.composite.spi.RecordSource;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How far a table has been read by {@code updatedAt}, which is a time or a number. A read starts
 * {@code lookback} before it, to catch rows that were committed late. A row in the future does not
 * move it, or that row would hide every later change.
 */
final class TableCursor implements RecordSource.Cursor {
  /** A row that is ahead by less than this is not worth a note. */
  static final Duration CLOCK_SKEW = Duration.ofMinutes(1);

  private static final Value INFINITY = Value.of("infinity");
  private static final Value MINUS_INFINITY = Value.of("-infinity");

  private final String saved;
  private final DatabaseOrigin origin;
  private final ZoneId zone;
  private final TimeMark time;
  private final NumberMarks numbers;
  private Ancestry ancestry = Ancestry.UNKNOWN;

  /** The text is what {@link #save} gave, or nothing for the first read. */
  TableCursor(String saved, DatabaseOrigin origin, Instant now) {
    this.saved = saved;
    this.origin = origin;
    zone = origin.reading().zone();
    List<Value> marks = saved.isEmpty() ? List.of(Value.EMPTY) : ValueJson.parseArray(saved);
    time = new TimeMark(marks.get(0), origin.lookback(), zone, now);
    numbers = new NumberMarks(marks.subList(1, marks.size()), origin.lookback(), now, zone);
  }

  @Override
  public TableCursor asOf(Instant now) {
    return new TableCursor(saved, origin, now);
  }

  @Override
  public void readOn(RecordSink sink) {
    TableRecords.read(origin, records -> ancestry = records.readAfter(this, sink));
  }

  @Override
  public Optional<Value> timeInTheFuture(RawRecord record) {
    return Optional.of(record.value(origin.cursorField())).filter(this::isInTheFuture);
  }

  @Override
  public String save() {
    return ValueJson.array(Stream.concat(Stream.of(time.save()), numbers.save().stream()).toList());
  }

  @Override
  public Ancestry ancestry() {
    return ancestry;
  }

  /** For a row that has been admitted. */
  private boolean isInTheFuture(Value updatedAt) {
    if (isNoMoment(updatedAt)) {
      return updatedAt.equals(INFINITY);
    }
    BigDecimal number = Numbers.read(updatedAt);
    return number == null ? time.isInTheFuture(asTime(updatedAt)) : numbers.isInTheFuture(number);
  }

  /**
   * An SQL condition that every row to be read meets, unless its column is null. There is none for
   * numbers that are stored as text, nor for a mix of numbers and times.
   */
  Optional<String> condition(String column, FieldType type, Dialect dialect) {
    if (time.skipsRows() == numbers.skipsRows()) {
      return Optional.empty();
    }
    if (numbers.skipsRows()) {
      return type.isNumeric() || (type.isTime() && dialect.keepsTimesAsText())
          ? Optional.of(numbers.condition(column))
          : Optional.empty();
    }
    String bound =
        type == FieldType.TIMESTAMP && !dialect.keepsTimesAsText()
            ? time.earliestWallClock()
            : time.earliestDay();
    return type.isNumeric() ? Optional.empty() : Optional.of(column + " >= '" + bound + "'");
  }

  /**
   * Takes note of a row's {@code updatedAt}, and returns whether the row is to be read. One without
   * any always is.
   */
  boolean admits(Value updatedAt) {
    if (isNoMoment(updatedAt)) {
      return true;
    }
    BigDecimal number = Numbers.read(updatedAt);
    return number == null ? time.admits(asTime(updatedAt)) : numbers.admits(number);
  }

  private static boolean isNoMoment(Value updatedAt) {
    return updatedAt.isEmpty() || updatedAt.equals(INFINITY) || updatedAt.equals(MINUS_INFINITY);
  }

  private Value asTime(Value updatedAt) {
    Value read = Times.read(updatedAt, zone);
    if (read == null) {
      throw ConnectorException.misconfigured(
          ("`%s` of %s is %s in some row, which is neither a time nor a number. Mend it, or name"
                  + " another column as `updatedAt`.")
              .formatted(origin.cursorField(), origin.location(), Texts.quote(updatedAt.text())));
    }
    return read;
  }
}
