package dev.composite.operators.source;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.value.Coercion;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Finds the rows of a source whose match fields can match nothing. */
public record MatchFieldCheck(Plan plan, SourcePlan source) {
  /** A row counts once under each code, however many of its match fields are at fault. */
  public void addFindings(List<Value> narrowed, Supplier<String> subject, List<Finding> findings) {
    if (!hasOnlyPlainKeys(narrowed)) {
      details(narrowed)
          .forEach(
              (code, detail) ->
                  findings.add(Finding.ofSource(code, source.alias(), subject.get(), detail)));
    }
  }

  /** True of nearly every row, and told without normalizing anything. */
  private boolean hasOnlyPlainKeys(List<Value> narrowed) {
    for (int index = 0; index < source.matchFields().size(); index++) {
      SourcePlan.MatchField match = source.matchFields().get(index);
      Value value = narrowed.get(match.position());
      boolean isWords =
          value instanceof Value.Text text
              && match.coercion() != Coercion.NUMERIC
              && !Texts.trim(text.text()).isEmpty();
      if (!isWords && !(value instanceof Value.Decimal)) {
        return false;
      }
    }
    return true;
  }

  private Map<ActivityCode, String> details(List<Value> narrowed) {
    Map<ActivityCode, String> details = new EnumMap<>(ActivityCode.class);
    for (SourcePlan.MatchField match : source.matchFields()) {
      Value value = Value.StandIn.shown(narrowed.get(match.position()));
      Value normalized = match.coercion().normalize(value);
      String field = source.fields().get(match.position());
      if (match.coercion().rejects(normalized)) {
        details.putIfAbsent(
            ActivityCode.INVALID_KEY, "`" + field + "` is " + Texts.quote(value.text()));
      } else if (normalized.isEmpty() && !plan.matchesEmptyKeys()) {
        details.putIfAbsent(ActivityCode.EMPTY_KEYS, "`" + field + "` is empty");
      }
    }
    return details;
  }
}
