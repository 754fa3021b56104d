package dev.composite.formula;

import dev.composite.config.value.FieldType;
import dev.composite.config.value.Need;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What can be told of a function or operator without calling it: its result's type, and its
 * arguments' needs.
 */
record Signature(ResultType result, Needs needs) {
  static final Signature TEST = giving(FieldType.BOOLEAN, Need.NONE);
  static final Signature ORDERING = giving(FieldType.BOOLEAN, Need.AN_ORDER);
  static final Signature TEXT = giving(FieldType.TEXT, Need.NONE);
  static final Signature NUMBER = giving(FieldType.NUMBER, Need.A_NUMBER);

  /** Text may read as a date, so a sum is known to be a number only if its terms are. */
  static final Signature ADDING =
      new Signature(
          terms ->
              terms.stream().allMatch(term -> term != null && term.isNumeric())
                  ? FieldType.NUMBER
                  : null,
          (term, ofResult) -> Need.EITHER);

  interface ResultType {
    /** Null stands for a type that depends on the values. */
    @Nullable FieldType of(List<@Nullable FieldType> arguments);
  }

  interface Needs {
    Set<Need> of(int argument, Set<Need> ofResult);
  }

  static Signature giving(@Nullable FieldType type, Set<Need> ofEach) {
    return giving(type, Integer.MAX_VALUE, ofEach, ofEach);
  }

  /** For a function whose first few arguments need one thing, and the rest another. */
  static Signature giving(
      @Nullable FieldType type, int first, Set<Need> ofFirst, Set<Need> ofRest) {
    return new Signature(
        arguments -> type, (argument, ofResult) -> argument < first ? ofFirst : ofRest);
  }

  /** For a function that gives back one of its arguments, as it is. */
  static Signature choosing(IntPredicate isChoice) {
    return new Signature(
        arguments -> {
          IntStream chosen = IntStream.range(0, arguments.size()).filter(isChoice);
          FieldType all = FieldType.ofAll(chosen.mapToObj(arguments::get).toList());
          // IF(x, 1, "") is a number or empty, which the values will show.
          return all == FieldType.TEXT ? null : all;
        },
        (argument, ofResult) -> isChoice.test(argument) ? ofResult : Need.NONE);
  }

  /** For one whose last argument may or may not be a choice. */
  Signature ofUnknownType() {
    return new Signature(arguments -> null, needs);
  }
}
