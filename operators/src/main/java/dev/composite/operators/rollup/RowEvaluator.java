package dev.composite.operators.rollup;

import dev.composite.config.plan.Calculation;
import dev.composite.config.plan.OutputPlan;
import dev.composite.config.plan.Plan;
import dev.composite.config.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One output row as its {@link Group} now makes it, hidden columns included. */
public final class RowEvaluator {
  private final Plan plan;
  private final Group group;
  private final Candidate winner;
  private final List<Value> values;
  private final NavigableMap<Integer, String> failures = new TreeMap<>();
  private final NavigableMap<Integer, String> standIns = new TreeMap<>();

  private RowEvaluator(Plan plan, Group group, Candidate winner) {
    this.plan = plan;
    this.group = group;
    this.winner = winner;
    OutputPlan output = plan.output();
    values = new ArrayList<>(output.columns().size());
    for (OutputPlan.OutputColumn column : output.columns()) {
      Value cell = evaluateWithStandIns(column);
      if (cell instanceof Value.Failure failure) {
        failures.put(values.size(), failure.cause());
        cell = new Value.StandIn(Value.EMPTY, failure.cause());
      }
      if (cell instanceof Value.StandIn standIn) {
        standIns.put(values.size(), standIn.cause());
      }
      values.add(Value.StandIn.shown(cell));
    }
    for (int part = 0; part < output.key().size(); part++) {
      Value.Failure failure = group.keyFailure(part);
      int column = output.key().get(part).column();
      if (failure != null) {
        failures.put(column, failure.cause());
        standIns.put(column, failure.cause());
      } else if (group.markKey(part, values.get(column)) instanceof Value.StandIn standIn) {
        standIns.put(column, standIn.cause());
      }
    }
  }

  /** Null for a group without rows. */
  public static @Nullable RowEvaluator of(Plan plan, Group group) {
    Candidate winner = group.winner();
    return winner == null ? null : new RowEvaluator(plan, group, winner);
  }

  /** In the order of the plan's columns. One that fails is empty. */
  public List<Value> values() {
    return values;
  }

  /** True if {@code having} keeps the row, or if there is none. */
  public Value having() {
    OutputPlan.OutputColumn having = plan.output().selection().having();
    return having == null ? Value.TRUE : evaluate(having);
  }

  /** The causes, by the column's position. */
  Map<Integer, String> failures() {
    return failures;
  }

  /** The same for all cells that have failed, or follow from a cell or a field that has. */
  Map<Integer, String> standIns() {
    return standIns;
  }

  Candidate winner() {
    return winner;
  }

  Value evaluate(OutputPlan.OutputColumn column) {
    return Value.StandIn.shown(evaluateWithStandIns(column));
  }

  Value read(OutputPlan.ColumnInput input) {
    return Value.StandIn.shown(readWithStandIns(input));
  }

  private Value evaluateWithStandIns(OutputPlan.OutputColumn column) {
    Value result =
        column
            .formula()
            .evaluateWithStandIns(name -> readWithStandIns(column.inputs().get(name)), plan.zone());
    return Calculation.convert(result, column.type(), plan.zone());
  }

  private Value readWithStandIns(OutputPlan.ColumnInput input) {
    return switch (input.origin()) {
      case PICK -> winner.picks().get(input.index());
      case ROLLUP -> group.rollup(input.index());
      case COLUMN -> {
        String cause = standIns.get(input.index());
        Value shown = values.get(input.index());
        yield cause == null ? shown : new Value.StandIn(shown, cause);
      }
    };
  }
}
