package dev.composite.operators.flow;

import dev.composite.config.plan.Calculation;
import dev.composite.config.plan.OutputPlan;
import dev.composite.config.plan.Plan;
import dev.composite.config.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The composite's {@code where}. A source that filters its own rows puts the verdict after their
 * fields, in place of those that it took.
 */
public record RowFilter(Plan plan) {
  /** The column that its failures are listed under. */
  public static final String NAME = "where";

  /**
   * True for a row that counts, a failure for one that cannot be evaluated, and else false or
   * empty.
   */
  public Value verdict(JoinedRow row) {
    OutputPlan.Filter filter = plan.output().filter();
    if (filter == null) {
      return Value.TRUE;
    }
    long evaluatedAt = filter.judgedAt() & row.sources();
    if (evaluatedAt == 0) {
      return evaluate(filter, row);
    }
    List<Value> values = row.part(Long.numberOfTrailingZeros(evaluatedAt)).values();
    return values.get(values.size() - 1);
  }

  /** The verdict on a source's own row with all its fields; null if the source does not filter. */
  public @Nullable Value evaluateAt(int source, JoinedRow row) {
    OutputPlan.Filter filter = plan.output().filter();
    return filter != null && filter.isJudgedAt(source) ? evaluate(filter, row) : null;
  }

  private Value evaluate(OutputPlan.Filter filter, JoinedRow row) {
    return Calculation.asVerdict(filter.condition().evaluateWithStandIns(row, plan.zone()));
  }
}
