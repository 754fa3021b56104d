package dev.composite.job.record;

import dev.composite.config.plan.Expansion;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Need;
import dev.composite.config.value.Value;
import dev.composite.spi.ForwardingSink;
import dev.composite.spi.RawRecord;
import dev.composite.spi.RecordSink;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Looks through records, so that each column's form is decided from all of its cells. */
final class FormSurvey implements RecordSink {
  private final SourcePlan source;

  /** Only a union compares one source's currencies with another's. */
  private final Map<String, Amounts> compared;

  private final Map<String, ColumnEvidence> columns = new HashMap<>();
  private final @Nullable Expander expander;
  private final Predicate<String> isRead;
  private final FieldSteps steps;

  /** The columns again, in one order. */
  private final FieldPositions surveyed;

  private final List<ColumnEvidence> inOrder;
  private @Nullable FieldBinding binding;
  private boolean hasSemicolons;

  /**
   * @param amounts by field, which the surveys of one source's files fill together
   * @param isRead for {@link RecordSink#needs}
   */
  FormSurvey(Plan plan, SourcePlan source, Map<String, Amounts> amounts, Predicate<String> isRead) {
    this.source = source;
    compared = plan.combination().isUnion() ? amounts : Map.of();
    this.isRead = isRead;
    expander = Expander.of(source);
    steps = new FieldSteps(plan, source);
    steps.readAs(CellForms.declared(source).inAnyCurrency());
    for (Map.Entry<String, Set<Need>> field : source.needs().entrySet()) {
      Amounts shared = amounts.computeIfAbsent(field.getKey(), unseen -> new Amounts());
      columns.put(
          field.getKey(), new ColumnEvidence(source.origin().reading(), field.getValue(), shared));
    }
    surveyed = new FieldPositions(columns.keySet());
    inOrder = List.copyOf(columns.values());
  }

  /** A sink that tells both this survey and another sink. */
  RecordSink beside(RecordSink other) {
    return new ForwardingSink(other) {
      @Override
      public void delimiter(char delimiter) {
        FormSurvey.this.delimiter(delimiter);
        super.delimiter(delimiter);
      }

      @Override
      public void currency(String field, String currency) {
        FormSurvey.this.currency(field, currency);
        super.currency(field, currency);
      }

      @Override
      public boolean record(RawRecord record) {
        return FormSurvey.this.record(record) && super.record(record);
      }
    };
  }

  boolean hasSemicolons() {
    return hasSemicolons;
  }

  /** What the cells of each column that needs a form show by themselves. */
  Map<String, Conventions> byColumn() {
    Map<String, Conventions> shown = new HashMap<>();
    columns.forEach((field, evidence) -> shown.put(field, evidence.shown()));
    return shown;
  }

  /**
   * What is known of a file goes before what the surveyed cells show, and that before what is shown
   * elsewhere, which is asked only for a column that is still in doubt.
   */
  CellForms forms(FileConventions file, Supplier<Conventions> elsewhere) {
    Map<String, CellForm> forms = new HashMap<>();
    columns.forEach(
        (field, evidence) ->
            evidence
                .form(file.of(field, source.shaping()), elsewhere, file.hasSemicolons())
                .ifPresent(form -> forms.put(field, form)));
    return new CellForms(source, forms, compared);
  }

  @Override
  public void delimiter(char delimiter) {
    hasSemicolons = delimiter == ';';
  }

  @Override
  public void currency(String field, String currency) {
    String name =
        FieldBinding.renamed(new FieldNames(List.of(field)), source.shaping().renames()).get(0);
    if (source.shaping().expansion() instanceof Expansion.Unpivoting unpivot
        && !new FieldNames(unpivot.keep()).has(name)) {
      name = unpivot.value();
    }
    FieldNames inRows = new FieldNames(List.of(name));
    columns.forEach(
        (needed, evidence) -> {
          if (inRows.has(needed)) {
            evidence.seeCurrency(currency, () -> true);
          }
        });
  }

  @Override
  public boolean needs(String field) {
    return isRead.test(field);
  }

  @Override
  public boolean record(RawRecord record) {
    if (expander == null) {
      see(record);
    } else {
      expander.expandIfSound(record).forEach(element -> see(element.row()));
    }
    return true;
  }

  private void see(RawRecord record) {
    if (binding == null || !binding.isFor(record.fields())) {
      binding = new FieldBinding(record.fields(), source.shaping().ofRows());
    }
    FieldBinding bound = binding;
    BooleanSupplier mayCount = () -> steps.mayCount(record, bound);
    int[] positions = surveyed.in(bound);
    for (int column = 0; column < positions.length; column++) {
      Value cell = record.valueAt(positions[column]);
      if (cell instanceof Value.Decimal decimal) {
        inOrder.get(column).see(decimal);
      } else if (cell instanceof Value.Text text
          && !source.shaping().emptyTexts().contains(text.text())) {
        inOrder.get(column).see(text.text(), mayCount);
      }
    }
  }
}
