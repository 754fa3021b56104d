package dev.composite.job.record;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.plan.Shaping;
import dev.composite.config.value.Convention;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueJson;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * How one file writes its numbers and dates, whatever a definition needs of it. Each record of a
 * batch of changes is kept with these, since its file and its neighbours may go.
 *
 * @param usual of the columns that show nothing else
 * @param exceptions by the loosest form of a column's own name
 * @param currencies those that a workbook's formats show, by field
 */
record FileConventions(
    boolean hasSemicolons,
    Conventions usual,
    Map<String, Conventions> exceptions,
    Map<String, List<String>> currencies) {
  /** Each of these is stored as the letter in its place. */
  private static final List<Convention> STORED =
      List.of(Convention.FIRST, Convention.SECOND, Convention.UNTOLD, Convention.MIXED);

  private static final String LETTERS = "12-x";

  static FileConventions untold(boolean hasSemicolons) {
    return new FileConventions(hasSemicolons, Conventions.UNTOLD, Map.of(), Map.of());
  }

  /** The survey also knows the fields that an array's elements have. */
  static FileConventions of(Signs signs, FormSurvey survey, Conventions usual, Shaping shaping) {
    Map<String, Conventions> columns = new TreeMap<>();
    signs.byColumn().forEach((name, shown) -> columns.put(FieldNames.loosest(name), shown));
    survey.byColumn().forEach((field, shown) -> columns.put(ownName(field, shaping), shown));
    columns.replaceAll((name, shown) -> shown.or(() -> usual));
    columns.values().removeIf(usual::equals);
    return new FileConventions(signs.hasSemicolons(), usual, columns, signs.currencies());
  }

  Conventions of(String field, Shaping shaping) {
    return requireNonNullElse(exceptions.get(ownName(field, shaping)), usual);
  }

  Conventions ofAll() {
    return exceptions.values().stream().reduce(usual, Conventions::and);
  }

  /** The same, but no later file can tell what this one has left in doubt. */
  FileConventions closed() {
    Conventions inDoubt = new Conventions(Convention.MIXED, Convention.MIXED);
    Map<String, Conventions> columns = new TreeMap<>(exceptions);
    columns.replaceAll((name, shown) -> shown.or(() -> inDoubt));
    return new FileConventions(hasSemicolons, usual.or(() -> inDoubt), columns, currencies);
  }

  /**
   * A stored format. It is a JSON array of the first two parts, then each name before its
   * exception, and then each field before {@code true} and a currency.
   */
  String write() {
    List<Value> parts = new ArrayList<>(List.of(Value.of(hasSemicolons), write(usual)));
    exceptions.forEach((name, shown) -> Collections.addAll(parts, Value.of(name), write(shown)));
    currencies.forEach(
        (field, shown) ->
            shown.forEach(
                currency ->
                    Collections.addAll(parts, Value.of(field), Value.TRUE, Value.of(currency))));
    return ValueJson.array(parts);
  }

  static FileConventions read(String written) {
    Iterator<Value> parts = ValueJson.parseArray(written).iterator();
    boolean hasSemicolons = parts.next().equals(Value.TRUE);
    Conventions usual = read(parts.next());
    Map<String, Conventions> exceptions = new TreeMap<>();
    Map<String, List<String>> currencies = new TreeMap<>();
    while (parts.hasNext()) {
      String name = parts.next().text();
      Value shown = parts.next();
      if (shown.equals(Value.TRUE)) {
        currencies.computeIfAbsent(name, unseen -> new ArrayList<>()).add(parts.next().text());
      } else {
        exceptions.put(name, read(shown));
      }
    }
    return new FileConventions(hasSemicolons, usual, exceptions, currencies);
  }

  private static Value write(Conventions shown) {
    return Value.of("" + letterOf(shown.mark()) + letterOf(shown.order()));
  }

  private static Conventions read(Value letters) {
    return new Conventions(named(letters.text().charAt(0)), named(letters.text().charAt(1)));
  }

  private static char letterOf(Convention convention) {
    return LETTERS.charAt(STORED.indexOf(convention));
  }

  private static Convention named(char letter) {
    return STORED.get(LETTERS.indexOf(letter));
  }

  private static String ownName(String field, Shaping shaping) {
    return FieldNames.loosest(FieldBinding.oldName(field, shaping));
  }
}
