package dev.composite.connectors.formats;

import dev.composite.config.value.Limits;
import dev.composite.config.value.Numbers;
import dev.composite.config.value.Value;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;

/** A workbook's cells as values. A date is a number with a date's format. */
final class WorkbookCells {
  static final Value NOT_CALCULATED = Value.of("#NOT_CALCULATED");

  private static final MathContext SHOWN_DIGITS = new MathContext(15, RoundingMode.HALF_UP);

  private static final BigDecimal MILLISECONDS_A_DAY = BigDecimal.valueOf(86_400_000);
  private static final BigDecimal PAST_THE_LAST_DAY = BigDecimal.valueOf(2_957_004);
  private static final Pattern ESCAPE = Pattern.compile("_x(00[0-9A-Fa-f]{2})_");
  private static final Pattern LITERALS =
      Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[[^]]*]|general|am/pm|a/p");

  /** The 1900 system counts a 29 February that did not exist. */
  private static final int FIRST_RIGHT_DAY = 61;

  private enum CellStyle {
    NUMBER,
    DATE,
    TIMESTAMP,
    TIME_OF_DAY
  }

  private final Workbook workbook;
  private final boolean uncalculated;
  private final ZoneId zone;
  private final SubtotalFormulas subtotals;
  private final ShownCurrencies currencies = new ShownCurrencies();
  private final Map<Workbook.NumberStyle, CellStyle> shapes = new HashMap<>();

  /** By column. Only the first cell of an array formula says that it is one. */
  private final Map<Integer, Integer> lastSpilledRows = new HashMap<>();

  WorkbookCells(Workbook workbook, boolean uncalculated, ZoneId zone, SubtotalFormulas subtotals) {
    this.workbook = workbook;
    this.uncalculated = uncalculated;
    this.zone = zone;
    this.subtotals = subtotals;
  }

  /** Whether a formula's saved value is what programs write in place of a result. */
  static boolean isPlaceholder(String saved) {
    return saved.isBlank() || saved.equals("0") || saved.equals("0.0");
  }

  /**
   * Reads the cell that the part is at. An error is its text, such as #N/A, as in a CSV export. A
   * formula is the value that was saved with it.
   */
  Value read(XmlPart xml, long row, int column) throws XMLStreamException {
    String type = xml.attribute("t");
    String style = xml.attribute("s");
    boolean isFormula = false;
    String saved = null;
    while (xml.nextWithin("c")) {
      if (xml.is("v")) {
        saved = xml.text();
      } else if (xml.is("is")) {
        saved = xml.richText();
      } else if (xml.is("f")) {
        isFormula = true;
        if (uncalculated && xml.attribute("t").equals("array")) {
          CellRange.parse(xml.attribute("ref")).ifPresent(this::spillOver);
        }
        subtotals.read(xml, row, column);
      }
    }
    isFormula |= uncalculated && row <= lastSpilledRows.getOrDefault(column, 0);
    // Only text can be a result that is empty.
    boolean lacksResult =
        saved == null || (saved.isEmpty() && !type.equals("str") && !type.equals("inlineStr"));
    if (isFormula && (uncalculated || lacksResult)) {
      return NOT_CALCULATED;
    }
    if (saved == null || saved.isEmpty()) {
      return Value.EMPTY;
    }
    return switch (type) {
      case "", "n" -> {
        if (!style.isEmpty() && !isPlaceholder(saved)) {
          currencies.see(workbook.format(Integer.parseInt(style)), row, column);
        }
        yield readNumber(saved, shapeOf(style));
      }
      case "s" -> readText(workbook.sharedText(Integer.parseInt(saved.strip())));
      case "b" -> Value.of(saved.strip().equals("1") || saved.strip().equals("true"));
      case "d" -> readIsoDate(saved.strip(), shapeOf(style));
      default -> readText(saved);
    };
  }

  ShownCurrencies currencies() {
    return currencies;
  }

  private void spillOver(CellRange area) {
    for (int column = area.firstColumn();
        column <= Math.min(area.lastColumn(), Limits.RECORD_FIELDS);
        column++) {
      lastSpilledRows.put(column, area.lastRow());
    }
  }

  private static Value readText(String text) {
    Function<MatchResult, String> character =
        escape ->
            Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16)));
    return Value.of(text.contains("_x00") ? ESCAPE.matcher(text).replaceAll(character) : text);
  }

  /** A sheet shows the clock time that is written, whatever zone follows it. */
  private Value readIsoDate(String text, CellStyle shape) {
    try {
      if (text.indexOf(':') < 0) {
        return at(
            LocalDate.parse(text).atStartOfDay(),
            shape == CellStyle.TIMESTAMP ? shape : CellStyle.DATE);
      }
      if (text.indexOf('T') <= 0) {
        return timeOfDay(LocalTime.parse(text.replace("T", ""), DateTimeFormatter.ISO_TIME));
      }
      LocalDateTime time = LocalDateTime.parse(text, DateTimeFormatter.ISO_DATE_TIME);
      return shape == CellStyle.TIME_OF_DAY && time.getYear() < 1900
          ? timeOfDay(time.toLocalTime())
          : at(time, shape);
    } catch (DateTimeException noDate) {
      return Value.of(text);
    }
  }

  private Value readNumber(String text, CellStyle shape) {
    BigDecimal serial = Numbers.read(Value.of(text));
    if (serial == null) {
      return Value.of(text);
    }
    if (shape == CellStyle.NUMBER
        || serial.signum() < 0
        || serial.compareTo(PAST_THE_LAST_DAY) >= 0) {
      return Numbers.checked(serial.round(SHOWN_DIGITS));
    }
    LocalDate dayZero =
        workbook.countsFrom1904()
            ? LocalDate.of(1904, 1, 1)
            : LocalDate.of(1899, 12, serial.intValue() < FIRST_RIGHT_DAY ? 31 : 30);
    BigDecimal millis = serial.multiply(MILLISECONDS_A_DAY).setScale(0, RoundingMode.HALF_UP);
    LocalDateTime time = dayZero.atStartOfDay().plus(Duration.ofMillis(millis.longValue()));
    return shape == CellStyle.TIME_OF_DAY && serial.intValue() == 0
        ? timeOfDay(time.toLocalTime())
        : at(time, shape);
  }

  private Value at(LocalDateTime time, CellStyle shape) {
    return shape == CellStyle.DATE
        ? new Value.Date(time.toLocalDate())
        : new Value.Timestamp(time.atZone(zone).toInstant());
  }

  private static Value timeOfDay(LocalTime time) {
    return Value.of(DateTimeFormatter.ISO_LOCAL_TIME.format(time));
  }

  private CellStyle shapeOf(String style) {
    return style.isEmpty()
        ? CellStyle.NUMBER
        : shapes.computeIfAbsent(workbook.format(Integer.parseInt(style)), WorkbookCells::shapeOf);
  }

  /** A duration, such as [h]:mm, stays a number of days, so that it can be summed. */
  private static CellStyle shapeOf(Workbook.NumberStyle format) {
    int id = format.id();
    if ((id >= 14 && id <= 17)
        || (id >= 27 && id <= 31)
        || (id >= 34 && id <= 36)
        || (id >= 50 && id <= 58)) {
      return CellStyle.DATE;
    }
    if ((id >= 18 && id <= 22) || id == 45 || id == 47) {
      return id == 22 ? CellStyle.TIMESTAMP : CellStyle.TIME_OF_DAY;
    }
    String written = format.code().toLowerCase(Locale.ROOT);
    String letters = LITERALS.matcher(written).replaceAll("");
    boolean hasTime = letters.contains("h") || letters.contains("s");
    if (written.matches(".*\\[(h+|m+|s+)].*")) {
      return CellStyle.NUMBER;
    }
    if (letters.contains("y") || letters.contains("d") || (letters.contains("m") && !hasTime)) {
      return hasTime ? CellStyle.TIMESTAMP : CellStyle.DATE;
    }
    return hasTime ? CellStyle.TIME_OF_DAY : CellStyle.NUMBER;
  }
}
