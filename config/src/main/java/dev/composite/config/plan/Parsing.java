package dev.composite.config.plan;

import dev.composite.config.definition.Place;
import dev.composite.config.definition.ProblemCode;
import dev.composite.config.definition.Problems;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.config.value.ValueType;
import dev.composite.formula.Formula;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Parses the formulas and types of a definition, turning what is wrong into problems. */
final class Parsing {
  private Parsing() {}

  static @Nullable Formula formula(String text, Place place, Problems problems) {
    try {
      return Formula.parse(text);
    } catch (ValueException invalid) {
      problems.add(
          place,
          ProblemCode.INVALID_FORMULA,
          "The formula `" + Texts.excerpt(text) + "` cannot be read: " + invalid.reason());
      return null;
    }
  }

  static @Nullable ValueType type(@Nullable String text, Place place, Problems problems) {
    try {
      return text == null ? null : ValueType.parse(text);
    } catch (ValueException invalid) {
      problems.invalid(place, "In `" + place + "`, " + invalid.reason());
      return null;
    }
  }

  /** A number or a boolean if it is spelt as one, and else text. It must fit the type, if any. */
  static Value constant(String text, @Nullable ValueType type, Place place, Problems problems) {
    Value written = Value.of(text);
    if (Calculation.convert(written, type, ZoneOffset.UTC) instanceof Value.Failure misfit) {
      problems.invalid(place, "In `" + place + "`, " + misfit.cause() + ".");
    }
    if (type != null) {
      return written;
    }
    if (text.matches("-?(0|[1-9][0-9]{0,30})(\\.[0-9]{1,30})?")) {
      return Value.of(new BigDecimal(text));
    }
    return text.matches("true|false") ? Value.of(text.equals("true")) : written;
  }
}
