package dev.composite.operators.flow;

import dev.composite.config.value.Keys;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueJson;
import java.util.ArrayList;
import java.util.List;

/**
 * Which of the first characters of a key were capitals before it was folded, as bits. So a key that
 * is listed can be shown as it was written, and only a byte or two more travel with it.
 */
public final class Capitals {
  private static final int MOST = Long.SIZE - 1;

  private Capitals() {}

  /** Of one part, which has so many characters of other parts before it. */
  static long of(Value written, Value normalized, int before) {
    if (!(written instanceof Value.Text text)
        || !(normalized instanceof Value.Text folded)
        || text.text().equals(folded.text())) {
      return 0;
    }
    String spelt = Texts.trim(text.text());
    long capitals = 0;
    if (spelt.length() == folded.text().length()) {
      for (int at = 0; at < spelt.length() && before + at < MOST; at++) {
        capitals |= spelt.charAt(at) == folded.text().charAt(at) ? 0 : 1L << (before + at);
      }
    }
    return capitals;
  }

  static int lengthOf(Value normalized) {
    return normalized instanceof Value.Text text ? text.text().length() : 0;
  }

  /** The key's label as it was written; nothing if that is how it is listed anyway. */
  public static String spell(String key, long capitals) {
    if (capitals == 0) {
      return "";
    }
    List<Value> parts = new ArrayList<>();
    int before = 0;
    for (Value part : ValueJson.parseArray(key)) {
      char[] letters = part.text().toCharArray();
      for (int at = 0; at < lengthOf(part) && before + at < MOST; at++) {
        letters[at] =
            (capitals >>> (before + at) & 1) == 0
                ? letters[at]
                : Character.toUpperCase(letters[at]);
      }
      parts.add(Value.of(new String(letters)));
      before += lengthOf(part);
    }
    return Keys.label(parts);
  }
}
