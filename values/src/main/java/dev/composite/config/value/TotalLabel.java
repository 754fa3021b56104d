package dev.composite.config.value;

import static java.util.stream.Collectors.toUnmodifiableSet;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Text that may call its row or its column a total, in one of many languages.
 *
 * @param name what it is a total of, as {@link #nameOf} gives it: north, for "Total for North"
 */
public record TotalLabel(String name, Certainty certainty) {
  /** How far the words alone tell, from the least to the most. */
  public enum Certainty {
    /** "Total North", which reads like "Total Plumbing". */
    POSSIBLE,
    /** "Total revenue" or "Summe Nord", which is nobody's name, but may be a figure of its own. */
    LIKELY,
    /** "Total", "Subtotal North" or "Total for North". */
    CERTAIN
  }

  private static final int LONGEST = 200;

  private static final Set<String> SUBTOTALS =
      words(
          "subtotal subtotals subtotale subtotaal grandtotal zwischensumme zwischenergebnis",
          "zwischentotal teilsumme teilergebnis delsumma delsum mellemsum välisumma mezisoučet",
          "подытог 小計 中計 小计 소계");
  private static final Set<String> TOTALS =
      words(
          "totals totaux totaal eindtotaal totali totales totais totalt totalsumma totalsum somme",
          "summe summen gesamtsumme endsumme kontensumme tagessumme monatssumme jahressumme",
          "gesamt insgesamt gesamtbetrag gesamtergebnis alt yhteensä razem ogółem celkem",
          "gesamttotal totalen spolu összesen végösszeg toplam ukupno skupaj kokku kopā",
          "σύνολο συνολο άθροισμα итого итог всего разом всього общо المجموع الإجمالي รวม",
          "月計 年計 月计 年计",
          "計 合計 総計 總計 集計 计 合计 总计 汇总 합계 총계 총합계");
  private static final Set<String> ALSO_IN_NAMES =
      words("total totale sum summa suma soma jumlah tổng");

  /** SAP and a German Excel call a total a result, which is as often a profit. */
  private static final Set<String> RESULTS = words("result ergebnis résultat resultado");

  /** These make a label of what else may be a name. */
  private static final Set<String> QUALIFIERS = words("grand sub sous for für pour по ara");

  private static final Set<String> FILLERS =
      words(
          "of de du des del di all overall general général generale geral genel complessivo общий",
          "γενικό γενικο cộng końcowa i eur usd gbp chf cad aud jpy cny inr sek nok dkk pln");
  private static final Set<String> MEASURES =
      words(
          "amount amounts value net gross due paid balance sales revenue revenues income expense",
          "expenses cost costs spend assets liabilities equity orders invoices items units qty",
          "quantity count hours score points budget year ytd fy q h ht ttc ventes ventas importe",
          "report invoice page payments receipts deposits withdrawals debits credits purchases",
          "charges fees outstanding incl excl including excluding vat tax period quarter month",
          "week day daily weekly monthly quarterly yearly annual january february march april may",
          "june july august september october november december");

  private static final Set<String> LABELS =
      Stream.of(SUBTOTALS, TOTALS, ALSO_IN_NAMES, RESULTS)
          .flatMap(Set::stream)
          .collect(toUnmodifiableSet());

  private static final Set<String> NO_TOTALS = Set.of("insured", "assured");

  /** Scripts without spaces, in which a label's two signs may be set apart all the same. */
  private static final Pattern UNSPACED =
      Pattern.compile("(?U)(총?[小中合総總总集汇합소총]|[月年](?=.\\b))\\s*([計计总계])");

  private static final int ASCII = 0x7F;
  private static final int ASCII_CASE = 0x20;
  private static final int HASH_MASK = 0xFFFF;
  private static final BitSet LABEL_HASHES = new BitSet();

  static {
    LABELS.forEach(label -> LABEL_HASHES.set(label.hashCode() & HASH_MASK));
  }

  /** Null for any other text, which is told in one pass over it, since every cell is asked. */
  public static @Nullable TotalLabel of(String text) {
    if (text.length() > LONGEST || !mayHaveALabel(text) || text.contains("%")) {
      return null;
    }
    List<String> words = wordsIn(UNSPACED.matcher(text).replaceAll(" $1$2 "));
    // The Danish "i alt" is the only label of two words, and either alone is none.
    if (Collections.disjoint(words, LABELS) || (words.contains("alt") && !words.contains("i"))) {
      return null;
    }
    List<String> rest = new ArrayList<>(words);
    while (!rest.isEmpty() && isNoName(rest.get(0))) {
      rest.remove(0);
    }
    while (!rest.isEmpty() && isNoName(rest.get(rest.size() - 1))) {
      rest.remove(rest.size() - 1);
    }
    String name = String.join(" ", rest);
    return NO_TOTALS.contains(name) ? null : new TotalLabel(name, certaintyOf(words, rest));
  }

  /** Any text, in the form in which a label names it. */
  public static String nameOf(String text) {
    return text.length() > LONGEST ? "" : String.join(" ", wordsIn(text));
  }

  private static Certainty certaintyOf(List<String> words, List<String> name) {
    if (!Collections.disjoint(words, RESULTS) && !words.contains("overall")) {
      return name.isEmpty() ? Certainty.LIKELY : Certainty.POSSIBLE;
    }
    if (name.isEmpty()
        || !Collections.disjoint(words, SUBTOTALS)
        || (!Collections.disjoint(words, QUALIFIERS) && Collections.disjoint(name, QUALIFIERS))) {
      return Certainty.CERTAIN;
    }
    boolean namesAFigure =
        words.contains("all")
            || name.stream()
                .allMatch(word -> MEASURES.contains(word) || Character.isDigit(word.charAt(0)));
    return namesAFigure || !Collections.disjoint(words, TOTALS)
        ? Certainty.LIKELY
        : Certainty.POSSIBLE;
  }

  private static boolean isNoName(String word) {
    return LABELS.contains(word) || QUALIFIERS.contains(word) || FILLERS.contains(word);
  }

  private static boolean mayHaveALabel(String text) {
    int hash = 0;
    for (int index = 0; index < text.length(); index++) {
      char next = text.charAt(index);
      int lowerCase = next | ASCII_CASE;
      if (lowerCase >= 'a' && lowerCase <= 'z') {
        hash = 31 * hash + lowerCase;
      } else if (next > ASCII && Character.isLetter(next)) {
        if (next == '計' || next == '计' || next == '总' || next == '계') {
          return true;
        }
        hash = 31 * hash + Character.toLowerCase(next);
      } else if (hash != 0) {
        if (LABEL_HASHES.get(hash & HASH_MASK)) {
          return true;
        }
        hash = 0;
      }
    }
    return hash != 0 && LABEL_HASHES.get(hash & HASH_MASK);
  }

  /** Runs of letters, and runs of digits. */
  private static List<String> wordsIn(String text) {
    String folded = Texts.fold(text);
    List<String> words = new ArrayList<>();
    int start = 0;
    for (int end = 1; end <= folded.length(); end++) {
      char first = folded.charAt(start);
      char next = end < folded.length() ? folded.charAt(end) : ' ';
      boolean goesOn =
          Character.isLetter(first)
              ? Character.isLetter(next)
              : Character.isDigit(first) && Character.isDigit(next);
      if (!goesOn) {
        if (Character.isLetterOrDigit(first)) {
          words.add(folded.substring(start, end));
        }
        start = end;
      }
    }
    return words;
  }

  private static Set<String> words(String... lines) {
    return Set.of(String.join(" ", lines).split(" ", -1));
  }
}
