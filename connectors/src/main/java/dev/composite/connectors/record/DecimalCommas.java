package dev.composite.connectors.record;

import dev.composite.config.value.Texts;
import java.util.regex.Pattern;

/**
 * Writes a number that has a decimal comma as a clean file would have it. Other text stays as it
 * is.
 */
final class DecimalCommas {
  private static final Pattern NUMBER =
      Pattern.compile(
          "[-+]?(?:[1-9]\\d{0,2}(?:[. \\u00A0\\u202F]\\d{3}){1,300}(?:,\\d+)?|\\d+,\\d+)");
  private static final Pattern THOUSANDS = Pattern.compile("[. \\u00A0\\u202F]");

  private DecimalCommas() {}

  static String toPoint(String text) {
    String trimmed = Texts.trim(text);
    return NUMBER.matcher(trimmed).matches()
        ? THOUSANDS.matcher(trimmed).replaceAll("").replace(',', '.')
        : text;
  }
}
