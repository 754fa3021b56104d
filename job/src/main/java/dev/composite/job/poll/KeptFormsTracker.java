package dev.composite.job.poll;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.job.record.KeptFields;
import dev.composite.job.record.KeptForms;
import dev.composite.store.sources.KeptRecords;

/**
 * Follows what a source's kept records show of their forms. It looks through all of them once, and
 * then through each new batch.
 */
final class KeptFormsTracker {
  /** Ends the conventions that stand before a batch's fields. JSON has no bare line end. */
  private static final char BEFORE_FIELDS = '\n';

  private final Plan plan;
  private final SourcePlan source;
  private final KeptRecords records;
  private final KeptFields keptFields = new KeptFields();
  private KeptForms forms;
  private long lastSeen;

  KeptFormsTracker(Plan plan, SourcePlan source, KeptRecords records) {
    this.plan = plan;
    this.source = source;
    this.records = records;
    forms = new KeptForms(plan, source);
  }

  static String join(String conventions, String fields) {
    return conventions.isEmpty() ? fields : conventions + BEFORE_FIELDS + fields;
  }

  /** Nothing for a table's row, an event, or a record that was kept before state format 8. */
  static String conventionsIn(String kept) {
    return kept.substring(0, Math.max(0, kept.indexOf(BEFORE_FIELDS)));
  }

  static String fieldsIn(String kept) {
    return kept.substring(kept.indexOf(BEFORE_FIELDS) + 1);
  }

  /** A batch may replace the very records that decided a form, so a change is looked into anew. */
  KeptForms forms() {
    if (records.lastSequence() == lastSeen) {
      return forms;
    }
    if (lastSeen > 0) {
      String before = forms.fingerprint();
      long earlier = lastSeen;
      readOn();
      if (lastSeen > earlier
          && !forms.dependOnEveryRecord()
          && forms.fingerprint().equals(before)) {
        return forms;
      }
    }
    forget();
    readOn();
    return forms;
  }

  /** For when records have changed without getting new numbers. */
  void forget() {
    forms = new KeptForms(plan, source);
    lastSeen = 0;
  }

  private void readOn() {
    lastSeen =
        records.readAfter(
            lastSeen,
            record -> {
              String kept = record.fields();
              if (kept != null) {
                forms.see(
                    conventionsIn(kept), () -> keptFields.read(fieldsIn(kept), record::place));
              }
            });
  }
}
