package dev.composite.job.deliver;

import dev.composite.config.plan.OutputPlan;
import dev.composite.config.plan.Plan;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.value.ErrorTexts;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Keys;
import dev.composite.operators.flow.RowFilter;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a table may lack because of an error. A record that is left out is in no row, so only the
 * table's activity tells of it.
 *
 * @param ofRows why a row may be missing
 * @param ofValues why the other rows may be wrong too
 */
record Gaps(Optional<String> ofRows, Optional<String> ofValues) {
  private static final Set<ActivityCode> CODES =
      Set.of(
          ActivityCode.BAD_RECORD,
          ActivityCode.EXPRESSION_ERROR,
          ActivityCode.INVALID_KEY,
          ActivityCode.UNMATCHED_KEYS);

  static Gaps of(SinkContext context) {
    Plan plan = context.plan();
    Predicate<Finding> isNew = new KnownGaps(context).isNew();
    boolean mixesRecords = !plan.stages().isEmpty() || !plan.output().rollups().isEmpty();
    Optional<String> ofRows = Optional.empty();
    try (Stream<Finding> findings = context.outbox().findings(CODES)) {
      for (Iterator<Finding> rest = findings.iterator(); rest.hasNext(); ) {
        Finding finding = rest.next();
        if (mixesRecords && losesARecordToASheet(finding, plan)) {
          return new Gaps(describe(finding), describe(finding));
        }
        if (ofRows.isEmpty() && mayCostARow(finding, plan.output()) && isNew.test(finding)) {
          ofRows = describe(finding);
        }
      }
    }
    return new Gaps(ofRows, Optional.empty());
  }

  /** A spreadsheet's error stands where a value was, and will be again. */
  private static boolean losesARecordToASheet(Finding finding, Plan plan) {
    return switch (finding.code()) {
      case UNMATCHED_KEYS -> ErrorTexts.isQuotedIn(finding.subject());
      case EXPRESSION_ERROR ->
          (finding.column().equals(RowFilter.NAME) || isOfAMatchField(finding, plan))
              && ErrorTexts.isQuotedIn(finding.detail());
      default -> ErrorTexts.isQuotedIn(finding.detail());
    };
  }

  private static boolean isOfAMatchField(Finding finding, Plan plan) {
    FieldNames failed = new FieldNames(List.of(finding.column()));
    return plan.sources().stream()
        .filter(source -> source.alias().equals(finding.source()))
        .flatMap(
            source ->
                source.matchFields().stream().map(match -> source.fields().get(match.position())))
        .anyMatch(failed::has);
  }

  /** A column that fails stays in its row, unless rows are chosen by their columns. */
  private static boolean mayCostARow(Finding finding, OutputPlan output) {
    return finding.code() == ActivityCode.BAD_RECORD
        || (finding.code() == ActivityCode.EXPRESSION_ERROR
            && (!finding.source().isEmpty()
                || finding.column().equals(RowFilter.NAME)
                || output.selection().having() != null
                || output.selection().top() != null));
  }

  private static Optional<String> describe(Finding finding) {
    return Optional.of(
        "%s is listed under %s, and may be missing from the table"
            .formatted(Keys.label(finding.subject()), finding.code()));
  }
}
