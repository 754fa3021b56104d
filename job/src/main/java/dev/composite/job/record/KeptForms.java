package dev.composite.job.record;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.spi.RawRecord;
import dev.composite.spi.SourceFile;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The forms of the records that batches of changes have left in the store. They are surveyed as one
 * file would be, but each keeps the conventions of its own batch.
 */
public final class KeptForms {
  private final Plan plan;
  private final SourcePlan source;
  private final Map<String, Amounts> amounts = new HashMap<>();
  private final FormSurvey survey;
  private final Set<String> batches = new HashSet<>();

  /** Of the records that were kept without conventions, before state format 8. */
  private final Signs signs = new Signs();

  private Conventions ofBatches = Conventions.UNTOLD;

  public KeptForms(Plan plan, SourcePlan source) {
    this.plan = plan;
    this.source = source;
    survey = new FormSurvey(plan, source, amounts, field -> true);
  }

  /** The conventions are those of {@link FileForms#conventionsOf}, or nothing. */
  public void see(String conventions, Supplier<RawRecord> record) {
    if (!source.needs().isEmpty()) {
      survey.record(record.get());
    }
    if (conventions.isEmpty()) {
      signs.record(record.get());
    } else if (batches.add(conventions)) {
      FileConventions batch = FileConventions.read(conventions);
      ofBatches = ofBatches.and(batch.ofAll());
      batch
          .currencies()
          .forEach((field, shown) -> shown.forEach(currency -> survey.currency(field, currency)));
    }
  }

  /** Looks through batches that come after the kept ones. */
  public FileForms ofBatches(List<SourceFile> files) {
    Map<String, Amounts> sides = new HashMap<>(amounts);
    sides.replaceAll((field, column) -> column.withSameSides());
    return FileForms.ofBatches(plan, source, files, sides, ofAll());
  }

  /**
   * The forms of the records that were kept with these conventions.
   *
   * @param isBad whether the record was bad when it came. It goes with its file, so what later
   *     batches show must not make it a row.
   */
  public CellForms of(String conventions, boolean isBad) {
    if (conventions.isEmpty()) {
      return survey.forms(FileConventions.untold(false), this::ofAll);
    }
    FileConventions batch = FileConventions.read(conventions);
    return survey.forms(isBad ? batch.closed() : batch, this::ofAll);
  }

  /** Differs whenever a record that has been shaped may have to be shaped otherwise. */
  public String fingerprint() {
    return of("", false).fingerprint();
  }

  /** What is assumed of the records as a whole. */
  public List<String> assumptions() {
    return of("", false).assumptions();
  }

  /** Whether the forms could be others once a record that has been seen is replaced. */
  public boolean dependOnEveryRecord() {
    return amounts.values().stream().anyMatch(Amounts::dependsOnEveryCell)
        || !currencies().isEmpty();
  }

  /** By field. Only a union has a use for them. */
  public Map<String, String> currencies() {
    return of("", false).currencies();
  }

  private Conventions ofAll() {
    return ofBatches.and(signs.ofAll());
  }
}
