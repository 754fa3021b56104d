package dev.composite.formula;

import static dev.composite.formula.FormulaFunction.lenient;
import static dev.composite.formula.FormulaFunction.strict;
import static dev.composite.formula.Signature.TEXT;
import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Functions on regular expressions. They are RE2's, which never backtrack. */
final class PatternFunctions {
  private static final int PATTERN_CHARACTERS = 1_000;
  private static final int MOST_REPEATS = 1_000;
  private static final int PATTERNS_KEPT = 200;
  private static final Pattern COUNTED = Pattern.compile("\\{(?:\\d*,)?(\\d{1,4}),?\\}");
  private static final Map<String, Pattern> COMPILED = new ConcurrentHashMap<>();

  private PatternFunctions() {}

  static List<FormulaFunction> all() {
    return List.of(
        lenient("REGEXMATCH", 2, 2, Signature.TEST, call -> Value.of(matcher(call).find())),
        strict("REGEXEXTRACT", 2, 2, TEXT, PatternFunctions::extract),
        lenient("REGEXREPLACE", 3, 3, TEXT, PatternFunctions::replace));
  }

  private static Value extract(Arguments call) {
    Matcher match = matcher(call);
    return match.find()
        ? Value.of(requireNonNullElse(match.group(Math.min(1, match.groupCount())), ""))
        : Value.EMPTY;
  }

  private static Value replace(Arguments call) {
    if (call.value(0).isEmpty()) {
      return Value.EMPTY;
    }
    Matcher match = matcher(call);
    StringBuilder result = new StringBuilder();
    try {
      while (match.find()) {
        match.appendReplacement(result, call.text(2));
        TextFunctions.requireLength(result.length());
      }
    } catch (IndexOutOfBoundsException | IllegalArgumentException noSuchGroup) {
      throw new ValueException(
          Texts.quote(call.text(2))
              + " names a group that the pattern lacks; write \\$ for a dollar sign");
    }
    return Value.of(match.appendTail(result).toString());
  }

  private static Matcher matcher(Arguments call) {
    if (COMPILED.size() > PATTERNS_KEPT) {
      COMPILED.clear();
    }
    return COMPILED.computeIfAbsent(call.text(1), PatternFunctions::compile).matcher(call.text(0));
  }

  /** Counted repeats are spelt out when compiled, so those inside each other multiply its size. */
  private static Pattern compile(String pattern) {
    double repeats = 1;
    for (Matcher counted = COUNTED.matcher(pattern); counted.find(); ) {
      boolean ofAGroup = pattern.startsWith(")", counted.start() - 1);
      repeats *= ofAGroup ? Math.max(1, Integer.parseInt(counted.group(1))) : 1;
    }
    if (pattern.length() > PATTERN_CHARACTERS || repeats > MOST_REPEATS) {
      throw new ValueException(
          "the pattern is past the limit of 1,000 characters, or of 1,000 repeats of its groups");
    }
    try {
      return Pattern.compile(pattern);
    } catch (PatternSyntaxException invalid) {
      throw new ValueException(
          Texts.quote(pattern) + " is no pattern: " + invalid.getDescription());
    }
  }
}
