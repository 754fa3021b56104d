package dev.composite.job.record;

import dev.composite.config.plan.Origin;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.value.Convention;
import dev.composite.config.value.Need;
import dev.composite.config.value.Numbers;
import dev.composite.config.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The forms of a source's numbers and dates: as its definition declares them, or as a {@link
 * FormSurvey} has found them in one file.
 */
public final class CellForms {
  private final SourcePlan source;
  private final Map<String, CellForm> byField;
  private final Map<String, Amounts> amounts;
  private @Nullable FieldBinding boundTo;
  private @Nullable CellForm[] byPosition = new CellForm[0];

  CellForms(SourcePlan source, Map<String, CellForm> byField, Map<String, Amounts> amounts) {
    this.amounts = amounts;
    this.source = source;
    this.byField = byField;
  }

  /**
   * Without `decimal`, only a field with a type is read in another form, and only where that leaves
   * no doubt.
   */
  public static CellForms declared(SourcePlan source) {
    Optional<Convention> mark = declaredMark(source.origin().reading());
    Map<String, CellForm> forms = new HashMap<>();
    Map<String, Amounts> amounts = new HashMap<>();
    for (Map.Entry<String, Set<Need>> needed : source.needs().entrySet()) {
      String field = needed.getKey();
      boolean typed = source.shaping().types().containsKey(field);
      boolean isDate = needed.getValue().equals(Need.A_DATE);
      if (typed && isDate) {
        forms.put(field, new CellForm.Temporal(Convention.UNTOLD, false, "", true));
      } else if (!isDate
          && (typed || (mark.isPresent() && !source.shaping().key().contains(field)))) {
        CellForm.Numeric numbers =
            new CellForm.Numeric(
                mark.orElse(Convention.UNTOLD),
                false,
                "",
                false,
                CellForm.DebitsAndCredits.UNKNOWN,
                "");
        boolean mixes = source.origin().reading().mixesCurrencies();
        forms.put(
            field,
            mixes
                ? numbers
                : new CellForm.InOneCurrency(
                    numbers, amounts.computeIfAbsent(field, first -> new Amounts())));
      }
    }
    return new CellForms(source, forms, amounts);
  }

  static Optional<Convention> declaredMark(Origin.Reading reading) {
    return Optional.ofNullable(reading.decimalMark())
        .map(mark -> mark == ',' ? Convention.SECOND : Convention.FIRST);
  }

  /** What has been assumed, column by column. */
  public List<String> assumptions() {
    boolean markIsDeclared = source.origin().reading().decimalMark() != null;
    List<String> assumed = new ArrayList<>();
    byField.forEach(
        (field, form) -> {
          if (!form.assumption().isEmpty()
              && !(markIsDeclared && form instanceof CellForm.Numeric)) {
            assumed.add(form.assumption() + " in `" + field + "`");
          }
          if (form instanceof CellForm.Numeric numbers && numbers.dashIsZero()) {
            assumed.add("a dash for zero in `" + field + "`");
          }
          if (form instanceof CellForm.Numeric numbers
              && numbers.sides() != CellForm.DebitsAndCredits.UNKNOWN) {
            assumed.add(numbers.sides().assumption + " in `" + field + "`");
          }
        });
    return assumed.stream().sorted().toList();
  }

  /** The same forms, which read amounts whatever their currencies. */
  public CellForms inAnyCurrency() {
    Map<String, CellForm> forms = new HashMap<>(byField);
    forms.replaceAll((field, form) -> form.inAnyCurrency());
    return new CellForms(source, forms, amounts);
  }

  boolean agreeWith(CellForms other) {
    return byField.equals(other.byField) && currencies().equals(other.currencies());
  }

  /** By field, for those whose amounts have shown one so far. */
  Map<String, String> currencies() {
    Map<String, String> shown = new HashMap<>();
    amounts.forEach((field, column) -> shown.put(field, column.currency()));
    shown.values().removeIf(String::isEmpty);
    return shown;
  }

  /** It is stored, so a new name for a form or for one of its components costs a reshaping. */
  String fingerprint() {
    return new TreeMap<>(byField).toString();
  }

  /**
   * A cell that would be misread is among the doubts, by its position. It keeps its text, which
   * gets a question mark if it would pass for a number.
   */
  void apply(FieldBinding binding, Value[] values, Map<Integer, Value.Failure> doubts) {
    if (!binding.equals(boundTo)) {
      bind(binding);
    }
    for (int position = 0; position < values.length; position++) {
      CellForm form = byPosition[position];
      if (form != null) {
        Value cell = values[position];
        Value read = read(cell, form);
        if (read instanceof Value.Failure failure) {
          doubts.put(position, failure);
          read = Numbers.isPlain(cell.text()) ? Value.of(cell.text() + "?") : cell;
        }
        values[position] = read;
      }
    }
  }

  private static Value read(Value cell, CellForm form) {
    if (cell instanceof Value.Text text) {
      return form.read(text);
    }
    return cell instanceof Value.Decimal number ? form.read(number) : cell;
  }

  /**
   * Under a declared decimal comma, every other field that has no type and is no key loses its
   * commas too.
   */
  private void bind(FieldBinding binding) {
    boundTo = binding;
    Map<Integer, CellForm> forms = new HashMap<>();
    if (Objects.equals(source.origin().reading().decimalMark(), ',')) {
      IntStream.range(0, binding.names().size())
          .forEach(position -> forms.put(position, new CellForm.DecimalCommas()));
      Stream.concat(source.shaping().key().stream(), source.shaping().types().keySet().stream())
          .map(binding::position)
          .forEach(forms::remove);
    }
    byField.forEach((field, form) -> forms.put(binding.position(field), form));
    byPosition = new CellForm[binding.names().size()];
    Arrays.setAll(byPosition, forms::get);
  }
}
