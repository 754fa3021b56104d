package dev.composite.job.deliver;

import dev.composite.config.plan.OutputPlan;
import dev.composite.config.plan.Plan;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.value.ErrorTexts;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Keys;
import dev.composite.operators.flow.RowFilter;
import dev.composite.store.delivery.MessageKeys;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a table may lack because of an error. A record that is left out is in no row, so only the
 * table's activity tells of it.
 *
 * <p>The errors that were listed when a target last equalled its table are known: it lacks their
 * records already, so they explain no later removal. They are counted by their causes, since a
 * record's place moves with the lines above it.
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

  private static final Set<ActivityCode> KNOWABLE =
      Set.of(ActivityCode.BAD_RECORD, ActivityCode.EXPRESSION_ERROR);
  private static final int MOST_KNOWN = 10_000;

  static Gaps of(SinkContext context) {
    Plan plan = context.plan();
    Function<Finding, String> names = numbering();
    Set<String> known = known(context).all().keySet();
    Predicate<Finding> isNew = finding -> !known.contains(names.apply(finding));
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

  /** For a target that is level. A spreadsheet's error is never known, as it comes and goes. */
  static void learn(SinkContext context) {
    Set<String> listed;
    try (Stream<Finding> findings = context.outbox().findings(KNOWABLE)) {
      listed =
          findings
              .limit(MOST_KNOWN)
              .filter(finding -> !ErrorTexts.isQuotedIn(finding.detail()))
              .map(numbering())
              .collect(Collectors.toSet());
    }
    Set<String> known = known(context).all().keySet();
    if (!known.equals(listed)) {
      context.checkFence();
      known(context).release(known.stream().filter(name -> !listed.contains(name)).toList());
      known(context).claim(listed.stream().filter(name -> !known.contains(name)).toList(), "");
    }
  }

  private static MessageKeys known(SinkContext context) {
    return new MessageKeys(context.ledger().job(), "gaps of " + context.target().label());
  }

  private static Function<Finding, String> numbering() {
    Map<String, Integer> counts = new HashMap<>();
    return finding -> {
      String cause = Keys.sha256(finding.id(finding.detail()));
      return cause + " " + counts.merge(cause, 1, Integer::sum);
    };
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
