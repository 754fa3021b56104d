package dev.composite.connectors.sheets;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the numbers that a sheet shows as something else. Where the display does not tell what one
 * is, as 10:30:00 may be a time or a duration, the cell's format is asked for, once for each column
 * and look.
 */
final class DateCells {
  private static final LocalDateTime DAY_ZERO = LocalDateTime.of(1899, 12, 30, 0, 0);
  private static final BigDecimal MILLISECONDS_A_DAY = BigDecimal.valueOf(86_400_000);
  private static final BigDecimal PAST_THE_LAST_DAY = BigDecimal.valueOf(2_958_466);
  private static final BigDecimal BEFORE_THE_FIRST_DAY = BigDecimal.valueOf(-693_594);
  private static final Pattern DAY =
      Pattern.compile("\\d+/\\d+/\\d+|\\d+-\\d+-\\d+|\\d+\\.\\d+\\.\\d{4}");
  private static final Pattern DAY_AND_TIME = Pattern.compile("(?:" + DAY + ")[ T]\\d+:\\d+.*");
  private static final Pattern ELAPSED = Pattern.compile("(?i)\\[(h+|m+|s+)]");

  private enum DateStyle {
    NUMBER,
    DATE,
    TIMESTAMP,
    TIME_OF_DAY
  }

  private final Map<String, DateStyle> asked = new HashMap<>();

  /**
   * The date, timestamp or time of day in ISO form. Empty for a duration, which stays a number of
   * days.
   */
  Optional<String> read(BigDecimal serial, int column, String display, Supplier<JsonNode> format) {
    if (serial.compareTo(PAST_THE_LAST_DAY) >= 0 || serial.compareTo(BEFORE_THE_FIRST_DAY) <= 0) {
      return Optional.empty();
    }
    LocalDateTime time =
        DAY_ZERO.plus(
            Duration.ofMillis(
                serial.multiply(MILLISECONDS_A_DAY).setScale(0, RoundingMode.HALF_UP).longValue()));
    DateStyle shape = shapeOf(column, display, format);
    return switch (shape == DateStyle.TIME_OF_DAY && serial.intValue() != 0
        ? DateStyle.TIMESTAMP
        : shape) {
      case NUMBER -> Optional.empty();
      case DATE -> Optional.of(time.toLocalDate().toString());
      case TIMESTAMP -> Optional.of(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time));
      case TIME_OF_DAY -> Optional.of(DateTimeFormatter.ISO_LOCAL_TIME.format(time));
    };
  }

  private DateStyle shapeOf(int column, String display, Supplier<JsonNode> format) {
    if (DAY.matcher(display).matches()) {
      return DateStyle.DATE;
    }
    if (DAY_AND_TIME.matcher(display).matches()) {
      return DateStyle.TIMESTAMP;
    }
    String look = column + " " + display.replaceAll("\\d+", "0").replaceAll("\\p{L}+", "a");
    // A cell that is no date was edited between the two reads, and says nothing of the others.
    return Optional.ofNullable(asked.computeIfAbsent(look, unused -> shapeOf(format.get())))
        .orElse(DateStyle.NUMBER);
  }

  private static @Nullable DateStyle shapeOf(JsonNode format) {
    if (ELAPSED.matcher(format.path("pattern").asText()).find()) {
      return DateStyle.NUMBER;
    }
    return switch (format.path("type").asText()) {
      case "DATE" -> DateStyle.DATE;
      case "DATE_TIME" -> DateStyle.TIMESTAMP;
      case "TIME" -> DateStyle.TIME_OF_DAY;
      default -> null;
    };
  }
}
