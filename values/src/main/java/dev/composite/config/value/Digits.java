package dev.composite.config.value;

/** Respells numbers and dates that are typed in full width, or in another script's digits. */
public final class Digits {
  private static final char FIRST_FULL_WIDTH = '！';
  private static final char LAST_FULL_WIDTH = '～';
  private static final char FIRST_FOREIGN = '\u0600';

  private Digits() {}

  /**
   * The text with ASCII digits, signs and marks. Compatibility normalization would go too far: it
   * makes 52 of 5².
   */
  public static String inAscii(String text) {
    if (!mayBeForeign(text)) {
      return text;
    }
    StringBuilder ascii = new StringBuilder(text.length());
    text.codePoints()
        .filter(next -> Character.getType(next) != Character.FORMAT)
        .map(Digits::inAscii)
        .forEach(ascii::appendCodePoint);
    return ascii.toString();
  }

  private static boolean mayBeForeign(String text) {
    for (int index = 0; index < text.length(); index++) {
      if (text.charAt(index) >= FIRST_FOREIGN) {
        return true;
      }
    }
    return false;
  }

  private static int inAscii(int character) {
    if (Character.isDigit(character)) {
      return '0' + Character.digit(character, 10);
    }
    if (character >= FIRST_FULL_WIDTH && character <= LAST_FULL_WIDTH) {
      return '!' + (character - FIRST_FULL_WIDTH);
    }
    return switch (character) {
      case '\u3000' -> ' ';
      case '\u066A' -> '%'; // The Arabic percent sign, decimal mark and thousands separator.
      case '\u066B' -> '.';
      case '\u066C' -> '\'';
      case '￥' -> '¥';
      case '￡' -> '£';
      case '￦' -> '₩';
      default -> character;
    };
  }
}
