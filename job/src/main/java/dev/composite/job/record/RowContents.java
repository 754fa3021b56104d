package dev.composite.job.record;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.Slot;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.value.Value;
import dev.composite.operators.flow.RowFilter;
import dev.composite.operators.flow.SourceContent;
import dev.composite.operators.flow.Trace;
import dev.composite.operators.source.MatchFieldCheck;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Narrows a source's rows to the fields in use, and says what is wrong with each. */
final class RowContents {
  private final Plan plan;
  private final SourcePlan source;
  private final FieldPositions inUse;
  private final MatchFieldCheck matchFields;

  RowContents(Plan plan, SourcePlan source) {
    this.plan = plan;
    this.source = source;
    inUse = new FieldPositions(source.fields());
    matchFields = new MatchFieldCheck(plan, source);
  }

  /**
   * The subject is what the row's findings are listed as. The trace is null unless the plan answers
   * an inquiry.
   */
  SourceContent of(
      FieldValues row, String contentHash, Supplier<String> subject, @Nullable Trace trace) {
    List<Value> narrowed = narrow(row);
    if (trace != null) {
      narrowed.addAll(trace.values());
    }
    List<Finding> findings = new ArrayList<>(0);
    row.failures()
        .forEach((field, cause) -> findings.add(expressionError(field, subject.get(), cause)));
    if (!row.doubts().isEmpty()) {
      addDoubts(row, narrowed, subject.get(), findings);
    }
    if (source.shaping().late().isEmpty()) {
      matchFields.addFindings(narrowed, subject, findings);
    } else {
      narrowed.add(Value.of(subject.get()));
    }
    return new SourceContent(narrowed, plan.dedupsByContent() ? contentHash : "", findings);
  }

  SourceContent bad(String place, String problem) {
    return SourceContent.noting(
        List.of(
            Finding.ofSource(
                ActivityCode.BAD_RECORD, source.alias(), Finding.subject(place), problem)));
  }

  /** For a row that the source's {@code where} leaves out. */
  SourceContent filtered(Supplier<String> place, Value verdict) {
    return verdict instanceof Value.Failure failure
        ? SourceContent.noting(
            List.of(expressionError(RowFilter.NAME, Finding.subject(place.get()), failure.cause())))
        : SourceContent.NOTHING;
  }

  private List<Value> narrow(FieldValues row) {
    Value[] values = row.withStandIns(source.shaping(), plan.zone());
    List<Value> narrowed = inUse.read(row.binding(), values);
    if (plan.output().allFields()) {
      String prefix = plan.combination() == Plan.Combination.JOIN ? source.alias() + "." : "";
      for (int position = 0; position < row.values().length; position++) {
        narrowed.add(Value.of(prefix + row.binding().names().get(position)));
        narrowed.add(values[position]);
      }
    }
    return narrowed;
  }

  /**
   * A cell that is in doubt fails whatever is calculated from it. Where it also matches or ranks
   * rows, or is copied with all the others, it stays as text and is listed.
   */
  private void addDoubts(
      FieldValues row, List<Value> narrowed, String subject, List<Finding> findings) {
    Map<Integer, Value.Failure> listed =
        new TreeMap<>(plan.output().allFields() ? row.doubts() : Map.of());
    for (int position = 0; position < source.fields().size(); position++) {
      String field = source.fields().get(position);
      if (row.readOrDoubt(field) instanceof Value.Failure doubt) {
        if (plan.output().allFields() || matchesOrRanks(new Slot(source.index(), position))) {
          listed.put(row.binding().position(field), doubt);
        } else {
          narrowed.set(position, doubt);
        }
      }
    }
    listed.forEach(
        (position, doubt) ->
            findings.add(
                expressionError(row.binding().names().get(position), subject, doubt.cause())));
  }

  private boolean matchesOrRanks(Slot slot) {
    return source.matchFields().stream().anyMatch(match -> match.position() == slot.position())
        || plan.output().recency().stream().anyMatch(field -> field.slots().contains(slot))
        || plan.stages().stream()
            .flatMap(stage -> Stream.ofNullable(stage.asOf()))
            .anyMatch(asOf -> asOf.moment().equals(slot) || asOf.since().equals(slot));
  }

  private Finding expressionError(String field, String subject, String cause) {
    return new Finding(ActivityCode.EXPRESSION_ERROR, source.alias(), field, subject, cause);
  }
}
