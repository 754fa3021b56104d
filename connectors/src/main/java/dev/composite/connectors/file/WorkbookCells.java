package dev.composite.connectors.file;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.value.Numbers;
import dev.composite.config.value.Value;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.jspecify.annotations.Nullable;

/** A workbook's cells as values. A date is a number with a date's format. */
final class WorkbookCells {
  private static final MathContext SHOWN_DIGITS = new MathContext(15, RoundingMode.HALF_UP);
  private static final Value NOT_CALCULATED = Value.of("#NOT_CALCULATED");
  private static final BigDecimal MILLISECONDS_A_DAY = BigDecimal.valueOf(86_400_000);
  private static final BigDecimal PAST_THE_LAST_DAY = BigDecimal.valueOf(2_957_004);
  private static final Pattern ESCAPE = Pattern.compile("_x(00[0-9A-Fa-f]{2})_");
  private static final Pattern LITERALS =
      Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[[^]]*]|general|am/pm|a/p");

  /** The library takes the indentation of pretty-printed XML for part of an inline text. */
  private static final Pattern INDENT = Pattern.compile("\n {2,}");

  /** The 1900 system counts a 29 February that did not exist. */
  private static final int FIRST_RIGHT_DAY = 61;

  private enum Shape {
    NUMBER,
    DATE,
    TIMESTAMP,
    TIME_OF_DAY
  }

  private final boolean from1904;
  private final boolean awaitsCalculation;
  private final ZoneId zone;
  private final Map<Integer, Shape> shapes = new HashMap<>();

  WorkbookCells(boolean from1904, boolean awaitsCalculation, ZoneId zone) {
    this.awaitsCalculation = awaitsCalculation;
    this.from1904 = from1904;
    this.zone = zone;
  }

  /**
   * An error is its text, such as #N/A, as in a CSV export. A formula is the value that was saved
   * with it.
   */
  Value read(@Nullable Cell cell) {
    if (cell == null) {
      return Value.EMPTY;
    }
    Object value = cell.getValue();
    if (value instanceof BigDecimal number) {
      return read(Numbers.checked(number.round(SHOWN_DIGITS)), number, cell);
    }
    if (value instanceof Boolean truth) {
      return Value.of(truth);
    }
    if (value == null
        && cell.getType() == CellType.FORMULA
        && (awaitsCalculation || cell.getRawValue() == null)) {
      return NOT_CALCULATED;
    }
    String text = value == null ? requireNonNullElse(cell.getRawValue(), "") : value.toString();
    if (text.startsWith("\n  ") && text.substring(text.lastIndexOf('\n')).isBlank()) {
      text = INDENT.matcher(text).replaceAll("");
    }
    return Value.of(
        text.contains("_x00")
            ? ESCAPE
                .matcher(text)
                .replaceAll(
                    escape ->
                        Matcher.quoteReplacement(
                            Character.toString(Integer.parseInt(escape.group(1), 16))))
            : text);
  }

  private Value read(Value shown, BigDecimal serial, Cell cell) {
    Shape shape =
        shapes.computeIfAbsent(
            requireNonNullElse(cell.getDataFormatId(), 0),
            id -> shapeOf(id, cell.getDataFormatString()));
    if (shape == Shape.NUMBER || serial.signum() < 0 || serial.compareTo(PAST_THE_LAST_DAY) >= 0) {
      return shown;
    }
    LocalDate dayZero =
        from1904
            ? LocalDate.of(1904, 1, 1)
            : LocalDate.of(1899, 12, serial.intValue() < FIRST_RIGHT_DAY ? 31 : 30);
    LocalDateTime time =
        dayZero
            .atStartOfDay()
            .plus(
                Duration.ofMillis(
                    serial
                        .multiply(MILLISECONDS_A_DAY)
                        .setScale(0, RoundingMode.HALF_UP)
                        .longValue()));
    if (shape == Shape.TIME_OF_DAY && serial.intValue() == 0) {
      return Value.of(DateTimeFormatter.ISO_LOCAL_TIME.format(time));
    }
    return shape == Shape.DATE
        ? new Value.Date(time.toLocalDate())
        : new Value.Timestamp(time.atZone(zone).toInstant());
  }

  /** A duration, such as [h]:mm, stays a number of days, so that it can be summed. */
  private static Shape shapeOf(int id, @Nullable String format) {
    if ((id >= 14 && id <= 17)
        || (id >= 27 && id <= 31)
        || (id >= 34 && id <= 36)
        || (id >= 50 && id <= 58)) {
      return Shape.DATE;
    }
    String written = requireNonNullElse(format, "").toLowerCase(Locale.ROOT);
    String letters = LITERALS.matcher(written).replaceAll("");
    boolean hasTime = letters.contains("h") || letters.contains("s");
    if (written.matches(".*\\[(h+|m+|s+)].*")) {
      return Shape.NUMBER;
    }
    if (letters.contains("y") || letters.contains("d") || (letters.contains("m") && !hasTime)) {
      return hasTime ? Shape.TIMESTAMP : Shape.DATE;
    }
    return hasTime ? Shape.TIME_OF_DAY : Shape.NUMBER;
  }
}
