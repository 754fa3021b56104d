package dev.composite.job.record;

import dev.composite.config.value.Currencies;
import dev.composite.config.value.WrittenNumber.Side;
import dev.composite.job.record.CellForm.DebitsAndCredits;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;

/**
 * The currencies, credits and debits of one column. Unlike its form, they hold for all the files of
 * a source, since those are added up together.
 */
final class Amounts {
  private final Set<Side> marks = EnumSet.noneOf(Side.class);
  private final Set<String> spellings = new HashSet<>();

  /** What all the spellings so far may stand for. */
  private final Set<String> codes = new HashSet<>();

  private String first = "";
  private String clash = "";

  /** Whether a currency could still change what is known. */
  boolean isNew(String currency) {
    return !currency.isEmpty() && clash.isEmpty() && !spellings.contains(currency);
  }

  void seeCurrency(String currency) {
    if (!isNew(currency)) {
      return;
    }
    clash = clashOf(currency);
    spellings.add(currency);
    if (first.isEmpty()) {
      first = currency;
      codes.addAll(Currencies.meantBy(currency));
    }
    codes.retainAll(Currencies.meantBy(currency));
  }

  /** Names this currency and the column's, if they differ. */
  String clashOf(String currency) {
    boolean fits =
        first.isEmpty()
            || spellings.contains(currency)
            || Currencies.meantBy(currency).stream().anyMatch(codes::contains);
    return fits ? "" : first + " and " + currency;
  }

  /** The first that was written; nothing if none was. */
  String currency() {
    return first;
  }

  /** Names two currencies that differ; nothing if there are none. */
  String clash() {
    return clash;
  }

  void seeSide(Side side) {
    marks.add(side);
  }

  /** One that goes on from the credits and debits of this. */
  Amounts withSameSides() {
    Amounts next = new Amounts();
    next.marks.addAll(marks);
    return next;
  }

  boolean hasUnmarked() {
    return marks.contains(Side.UNMARKED);
  }

  /** Amounts without a mark keep their sign, so a side that alone is marked is the negative one. */
  DebitsAndCredits sides() {
    if (marks.contains(Side.DEBIT)) {
      return marks.contains(Side.CREDIT) ? DebitsAndCredits.BOTH : DebitsAndCredits.DEBITS;
    }
    if (!marks.contains(Side.CREDIT)) {
      return DebitsAndCredits.UNKNOWN;
    }
    return hasUnmarked() ? DebitsAndCredits.CREDITS_AMONG_OTHERS : DebitsAndCredits.ONLY_CREDITS;
  }

  /** Whether the column could be read otherwise once one of its cells has gone. */
  boolean dependsOnEveryCell() {
    return !clash.isEmpty() || (marks.contains(Side.CREDIT) && hasUnmarked());
  }
}
