package dev.composite.config.definition;

import dev.composite.config.value.Numbers;
import dev.composite.config.value.Suggestions;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.config.value.ValueType;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The forms in which YAML gives the model's single values. */
public final class Scalars {
  public static final Pattern DURATION = Pattern.compile("([1-9][0-9]{0,5}) ?(ms|s|m|h|d)");

  /** An enum whose constants are spelt in capitals, as activity lists them. */
  public interface Code {}

  private Scalars() {}

  /** Throws a {@link ValueException} that says what to write instead. */
  static Object parse(String text, Class<?> type) {
    if (type == Boolean.class) {
      return parseBoolean(text);
    }
    if (type == BigDecimal.class) {
      return parseNumber(text);
    }
    if (type == Long.class) {
      return parseCount(text);
    }
    if (type == Duration.class) {
      return parseDuration(text);
    }
    return type.isEnum() ? parseChoice(text, type) : text;
  }

  /** A choice as YAML spells it: in kebab-case, unless it is a code. */
  public static String spell(Object choice) {
    String name = ((Enum<?>) choice).name();
    return choice instanceof Code ? name : name.toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static boolean parseBoolean(String text) {
    try {
      return ValueType.toBoolean(Value.of(text));
    } catch (ValueException neither) {
      throw new ValueException("Write true or false.");
    }
  }

  private static BigDecimal parseNumber(String text) {
    BigDecimal number = Numbers.read(Value.of(text.replace("_", "")));
    if (number == null || number.signum() < 0) {
      throw new ValueException("Write a number that is not negative.");
    }
    return number;
  }

  private static long parseCount(String text) {
    try {
      return parseNumber(text).longValueExact();
    } catch (ArithmeticException fractionOrOverflow) {
      throw new ValueException("Write a whole number of at most 18 digits.");
    }
  }

  private static Duration parseDuration(String text) {
    Matcher parts = DURATION.matcher(text);
    if (!parts.matches()) {
      throw new ValueException("Write a time with its unit, such as 500ms, 2s, 15m, 1h or 7d.");
    }
    long count = Long.parseLong(parts.group(1));
    return switch (parts.group(2)) {
      case "ms" -> Duration.ofMillis(count);
      case "s" -> Duration.ofSeconds(count);
      case "m" -> Duration.ofMinutes(count);
      case "h" -> Duration.ofHours(count);
      default -> Duration.ofDays(count);
    };
  }

  private static Object parseChoice(String text, Class<?> type) {
    Object[] choices = type.getEnumConstants();
    List<String> spellings = Arrays.stream(choices).map(Scalars::spell).toList();
    if (!spellings.contains(text)) {
      throw new ValueException(Suggestions.choose(text, spellings));
    }
    return choices[spellings.indexOf(text)];
  }
}
