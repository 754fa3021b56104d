package dev.composite.store.rows;

import dev.composite.config.value.FieldType;
import dev.composite.config.value.Readings;
import dev.composite.config.value.Value;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a published column holds. A file's cells stay text as it was typed, so unless the column has
 * a type, only they can tell.
 */
final class ColumnSurvey {
  private static final int ENOUGH_CELLS = 200;

  /** What a cell is, or reads as. */
  enum Kind {
    NUMBERS,
    DATES,
    TRUTHS,
    WORDS;

    static Kind of(Readings readings) {
      if (readings.isNumber()) {
        return NUMBERS;
      }
      return readings.isTime() ? DATES : WORDS;
    }
  }

  /** The cells of one kind, and the form that they show. */
  private static final class Tally {
    private long cells;
    private boolean showsUsual;
    private boolean showsOther;
    private @Nullable Value withTwoReadings;

    void add(Value cell, Readings readings) {
      cells++;
      showsUsual |= readings.usual() != null && readings.other() == null;
      showsOther |= readings.usual() == null && readings.other() != null;
      if (withTwoReadings == null && readings.hasTwo() && !readings.isPlain()) {
        withTwoReadings = cell;
      }
    }

    boolean awaitsASign() {
      return withTwoReadings != null && !showsUsual && !showsOther;
    }
  }

  private final Map<Kind, Tally> tallies = new EnumMap<>(Kind.class);
  private long cells;
  private boolean hasText;
  private boolean isDeclared;

  private ColumnSurvey() {}

  /** Empty for a type that does not tell. */
  static Optional<ColumnSurvey> ofType(@Nullable FieldType type) {
    if (type == null || type == FieldType.TEXT) {
      return Optional.empty();
    }
    ColumnSurvey survey = new ColumnSurvey();
    Kind unlessNumeric = type.isTime() ? Kind.DATES : Kind.TRUTHS;
    survey.tally(type.isNumeric() ? Kind.NUMBERS : unlessNumeric).cells = 1;
    survey.cells = 1;
    survey.isDeclared = true;
    return Optional.of(survey);
  }

  /** Reads the first cells, and more until it has some of the wanted kind and knows their form. */
  static ColumnSurvey ofCells(Iterator<Value> filled, Kind wanted) {
    ColumnSurvey survey = new ColumnSurvey();
    while (filled.hasNext() && !survey.isEnoughFor(wanted)) {
      survey.add(filled.next());
    }
    return survey;
  }

  boolean isEmpty() {
    return cells == 0;
  }

  boolean hasText() {
    return hasText;
  }

  /** Whether every cell is known to be of one kind, and in its plain form. */
  boolean isDeclared() {
    return isDeclared;
  }

  boolean has(Kind kind) {
    return tally(kind).cells > 0;
  }

  /** The kind of more than half of the cells, or else words. */
  Kind most() {
    return Stream.of(Kind.values())
        .filter(kind -> 2 * tally(kind).cells > cells)
        .findFirst()
        .orElse(Kind.WORDS);
  }

  boolean hasDecimalCommas() {
    return tally(Kind.NUMBERS).showsOther;
  }

  /** A cell whose reading the others do not settle. */
  Optional<Value> inDoubt(Kind kind) {
    return Optional.ofNullable(tally(kind).withTwoReadings)
        .filter(cell -> meaning(Readings.of(cell)) == null);
  }

  /** A cell's number or time, in the column's form. Null if it has none, or is in doubt. */
  @Nullable Value meaning(Readings cell) {
    Tally alike = tally(Kind.of(cell));
    if (!cell.hasTwo() || alike.showsUsual == alike.showsOther) {
      return cell.certain();
    }
    return alike.showsUsual ? cell.usual() : cell.other();
  }

  private boolean isEnoughFor(Kind wanted) {
    return cells >= ENOUGH_CELLS
        && (wanted == Kind.WORDS || (has(wanted) && !tally(wanted).awaitsASign()));
  }

  private void add(Value cell) {
    Readings readings = Readings.of(cell);
    tally(cell instanceof Value.Bool ? Kind.TRUTHS : Kind.of(readings)).add(cell, readings);
    hasText |= cell instanceof Value.Text;
    cells++;
  }

  private Tally tally(Kind kind) {
    return tallies.computeIfAbsent(kind, unused -> new Tally());
  }
}
