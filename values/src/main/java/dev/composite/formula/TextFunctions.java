package dev.composite.formula;

import static dev.composite.formula.FormulaFunction.ANY;
import static dev.composite.formula.FormulaFunction.lenient;
import static dev.composite.formula.FormulaFunction.strict;
import static dev.composite.formula.Signature.TEST;
import static dev.composite.formula.Signature.TEXT;

import dev.composite.config.value.FieldType;
import dev.composite.config.value.Limits;
import dev.composite.config.value.Need;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Functions on text. Positions count code points, from 1. Empty is text of no length. */
final class TextFunctions {
  private static final Signature INTEGER = Signature.giving(FieldType.INTEGER, Need.NONE);
  private static final Signature FORMATTED =
      Signature.giving(FieldType.TEXT, 1, Need.EITHER, Need.NONE);

  /** Searching costs the product of the two lengths at worst, so the product is bounded. */
  private static final long SEARCH_STEPS = 1L << 30;

  private static final Pattern SPACES = Pattern.compile(" {2,}");

  private TextFunctions() {}

  static List<FormulaFunction> all() {
    return List.of(
        lenient("CONCAT", 1, ANY, TEXT, TextFunctions::concatenateAll),
        lenient("CONCATENATE", 1, ANY, TEXT, TextFunctions::concatenateAll),
        lenient("LEN", 1, 1, INTEGER, call -> Value.of(length(call.text(0)))),
        strict("UPPER", 1, 1, TEXT, call -> checked(call.text(0).toUpperCase(Locale.ROOT))),
        strict("LOWER", 1, 1, TEXT, call -> checked(call.text(0).toLowerCase(Locale.ROOT))),
        strict("TRIM", 1, 1, TEXT, TextFunctions::trim),
        strict("LEFT", 1, 2, TEXT, call -> slice(call.text(0), 0, count(call, 1))),
        strict("RIGHT", 1, 2, TEXT, TextFunctions::right),
        strict("MID", 3, 3, TEXT, TextFunctions::middle),
        strict("SPLITPART", 3, 3, TEXT, TextFunctions::splitPart),
        strict("LPAD", 3, 3, TEXT, TextFunctions::padLeft),
        lenient("SUBSTITUTE", 3, 3, TEXT, TextFunctions::substitute),
        strict("FIND", 2, 2, INTEGER, call -> find(call.text(0), call.text(1))),
        strict("SEARCH", 2, 2, INTEGER, TextFunctions::search),
        lenient("EXACT", 2, 2, TEST, call -> Value.of(call.text(0).equals(call.text(1)))),
        lenient(
            "CONTAINS", 2, 2, TEST, call -> Value.of(indexOf(call.text(0), call.text(1), 0) >= 0)),
        lenient("STARTSWITH", 2, 2, TEST, call -> Value.of(call.text(0).startsWith(call.text(1)))),
        lenient("ENDSWITH", 2, 2, TEST, call -> Value.of(call.text(0).endsWith(call.text(1)))),
        strict("TEXT", 1, 2, FORMATTED, TextFormats::format));
  }

  static Value concatenate(String left, String right) {
    requireLength((long) left.length() + right.length());
    return Value.of(left + right);
  }

  private static Value concatenateAll(Arguments call) {
    StringBuilder result = new StringBuilder();
    for (int index = 0; index < call.size(); index++) {
      requireLength(result.append(call.text(index)).length());
    }
    return Value.of(result.toString());
  }

  private static Value trim(Arguments call) {
    return Value.of(SPACES.matcher(Texts.trim(call.text(0))).replaceAll(" "));
  }

  private static Value right(Arguments call) {
    int count = count(call, 1);
    return slice(call.text(0), Math.max(0, length(call.text(0)) - count), count);
  }

  private static Value middle(Arguments call) {
    if (call.integer(1) < 1) {
      throw new ValueException("MID counts positions from 1");
    }
    return slice(call.text(0), call.integer(1) - 1, count(call, 2));
  }

  private static Value slice(String text, int start, int count) {
    int length = length(text);
    int first = text.offsetByCodePoints(0, Math.min(start, length));
    int taken = Math.min(count, Math.max(0, length - start));
    return Value.of(text.substring(first, text.offsetByCodePoints(first, taken)));
  }

  private static Value splitPart(Arguments call) {
    String text = call.text(0);
    String separator = call.text(1);
    if (call.integer(2) < 1) {
      throw new ValueException("SPLITPART counts parts from 1");
    }
    int start = 0;
    int end = indexOf(text, separator, start);
    for (int part = call.integer(2); part > 1; part--) {
      if (end < 0) {
        return Value.EMPTY;
      }
      start = end + separator.length();
      end = indexOf(text, separator, start);
    }
    return Value.of(text.substring(start, end < 0 ? text.length() : end));
  }

  /** As in SQL, a longer text is cut to the length. */
  private static Value padLeft(Arguments call) {
    int wanted = count(call, 1);
    requireLength(wanted);
    int lacking = Math.max(0, wanted - length(call.text(0)));
    String padding = call.text(2).repeat(lacking / length(call.text(2)) + 1);
    return checked(slice(padding, 0, lacking).text() + slice(call.text(0), 0, wanted).text());
  }

  private static Value substitute(Arguments call) {
    String text = call.text(0);
    String sought = call.text(1);
    if (sought.isEmpty()) {
      return Value.of(text);
    }
    StringBuilder result = new StringBuilder();
    int done = 0;
    for (int found = indexOf(text, sought, 0); found >= 0; found = indexOf(text, sought, done)) {
      requireLength(result.append(text, done, found).append(call.text(2)).length());
      done = found + sought.length();
    }
    return checked(result.append(text, done, text.length()).toString());
  }

  private static Value search(Arguments call) {
    return find(call.text(0).toLowerCase(Locale.ROOT), call.text(1).toLowerCase(Locale.ROOT));
  }

  private static Value find(String sought, String text) {
    int found = indexOf(text, sought, 0);
    if (found < 0) {
      throw new ValueException(Texts.quote(sought) + " is not in " + Texts.quote(text));
    }
    return Value.of(text.codePointCount(0, found) + 1L);
  }

  private static int indexOf(String text, String sought, int start) {
    if ((long) text.length() * sought.length() > SEARCH_STEPS) {
      throw new ValueException("the texts are too long to search one for the other");
    }
    return text.indexOf(sought, start);
  }

  private static int count(Arguments call, int index) {
    int count = index < call.size() ? call.integer(index) : 1;
    if (count < 0) {
      throw new ValueException("a number of characters cannot be negative");
    }
    return count;
  }

  private static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  private static Value checked(String text) {
    requireLength(text.length());
    return Value.of(text);
  }

  static void requireLength(long length) {
    if (length > Limits.RECORD_CHARACTERS) {
      throw new ValueException("the text is longer than the limit of 16 MB for a cell");
    }
  }
}
