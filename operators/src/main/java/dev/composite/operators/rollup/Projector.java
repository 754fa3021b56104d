package dev.composite.operators.rollup;

import dev.composite.config.plan.Calculation;
import dev.composite.config.plan.OutputPlan;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.table.TableRow;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Keys;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueJson;
import dev.composite.operators.codec.Unpacker;
import dev.composite.operators.flow.RunningSum;
import dev.composite.operators.flow.Tally;
import dev.composite.operators.flow.Update;
import dev.composite.operators.state.KeyState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Makes an output row from its {@link Group}, and lists the cells that fail. */
public final class Projector {
  private static final int CELLS_IN_A_LABEL = 3;

  private final Plan plan;
  private final OutputPlan output;
  private final GroupLayout layout;
  private final List<String> names;
  private final boolean keyIsAHash;
  private final Consumer<Update> updates;
  private final RunningSum rows = new RunningSum(Tally.Sum.TABLE_ROWS, 0);

  public Projector(Plan plan, Consumer<Update> updates) {
    this.plan = plan;
    this.output = plan.output();
    this.updates = updates;
    layout = GroupLayout.of(output);
    names = output.columns().stream().map(OutputPlan.Column::name).toList();
    keyIsAHash =
        output.key().isEmpty()
            && (plan.dedupsByContent() || !plan.sources().stream().allMatch(SourcePlan::isKeyed));
  }

  public Group read(KeyState state, Unpacker unpacker) {
    return new Group(plan, layout, state, unpacker);
  }

  /**
   * Sends the row as it now is. The store, which has the published row, drops what is no change.
   */
  public void publish(String key, Group group) {
    Candidate winner = group.winner();
    NavigableMap<Integer, String> failures = new TreeMap<>();
    String subject = key;
    if (winner != null) {
      List<Value> values = evaluate(winner, group, failures);
      String cells =
          output.allFields()
              ? ValueJson.object(amongFields(values, winner))
              : ValueJson.object(names, values);
      updates.accept(
          Update.ofRow(key, new TableRow(cells, winner.sources(), group.presentSources())));
      if (keyIsAHash && !failures.isEmpty() && !winner.picks().isEmpty()) {
        subject = Keys.of(winner.picks().stream().limit(CELLS_IN_A_LABEL).toList());
      }
    } else if (group.published) {
      updates.accept(Update.removingRow(key));
    }
    for (int column : group.failingColumns) {
      if (!failures.containsKey(column)) {
        updates.accept(Update.clearing(error(column, subject, ""), key));
      }
    }
    for (Map.Entry<Integer, String> failure : failures.entrySet()) {
      updates.accept(Update.listing(error(failure.getKey(), subject, failure.getValue()), key));
    }
    rows.add((winner != null ? 1 : 0) - (group.published ? 1 : 0));
    group.published = winner != null;
    group.failingColumns = List.copyOf(failures.keySet());
  }

  /** Tells the monitor how many rows the table has gained. */
  public void report(Consumer<Tally> monitor) {
    rows.report(monitor);
  }

  private List<Value> evaluate(Candidate winner, Group group, Map<Integer, String> failures) {
    List<Value> cells = new ArrayList<>(output.columns().size());
    for (OutputPlan.Column column : output.columns()) {
      Value result =
          column
              .formula()
              .evaluate(
                  name -> input(column.inputs().get(name), winner, group, cells), plan.zone());
      Value cell = Calculation.convert(result, column.type(), plan.zone());
      if (cell instanceof Value.Failure failure) {
        failures.put(cells.size(), failure.cause());
        cell = Value.EMPTY;
      }
      cells.add(cell);
    }
    for (int part = 0; part < output.key().size(); part++) {
      Value.Failure failure = group.keyFailure(part);
      if (failure != null) {
        failures.put(output.key().get(part).column(), failure.cause());
      }
    }
    return cells;
  }

  private static Value input(
      OutputPlan.Input input, Candidate winner, Group group, List<Value> earlier) {
    return switch (input.origin()) {
      case PICK -> winner.picks().get(input.index());
      case ROLLUP -> group.rollup(input.index());
      case COLUMN -> earlier.get(input.index());
    };
  }

  /** Under {@code columns: all}, a key column takes the place of the field that it names. */
  private Map<String, Value> amongFields(List<Value> columnValues, Candidate winner) {
    Map<String, Value> cells = new LinkedHashMap<>();
    for (int field = 0; field < winner.fields().size(); field += 2) {
      cells.put(winner.fields().get(field).text(), winner.fields().get(field + 1));
    }
    for (int column = 0; column < columnValues.size(); column++) {
      String name = names.get(column);
      if (!cells.containsKey(name)) {
        FieldNames fields = new FieldNames(List.copyOf(cells.keySet()));
        name = fields.has(name) ? fields.names().get(fields.find(name)) : name;
      }
      cells.put(name, columnValues.get(column));
    }
    return cells;
  }

  private Finding error(int column, String subject, String cause) {
    return new Finding(
        ActivityCode.EXPRESSION_ERROR, "", output.columns().get(column).name(), subject, cause);
  }
}
