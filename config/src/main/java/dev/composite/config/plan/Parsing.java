package dev.composite.config.plan;

import dev.composite.config.definition.Checks;
import dev.composite.config.definition.ProblemCode;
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

  static @Nullable Formula formula(@Nullable String text, Checks here) {
    try {
      return text == null ? null : Formula.parse(text);
    } catch (ValueException invalid) {
      String start = "The formula `" + Texts.excerpt(String.valueOf(text)) + "` cannot be read: ";
      here.report(ProblemCode.INVALID_FORMULA, start + invalid.reason());
      return null;
    }
  }

  static @Nullable ValueType type(@Nullable String text, Checks here) {
    try {
      return text == null ? null : ValueType.parse(text);
    } catch (ValueException invalid) {
      here.invalid("In `" + here.place() + "`, " + invalid.reason());
      return null;
    }
  }

  /** A number or a boolean if it is spelt as one, and else text. It must fit the type, if any. */
  static Value constant(String text, @Nullable ValueType type, Checks here) {
    Value written = Value.of(text);
    if (Calculation.convert(written, type, ZoneOffset.UTC) instanceof Value.Failure misfit) {
      here.invalid("In `" + here.place() + "`, " + misfit.cause() + ".");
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
