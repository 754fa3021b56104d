package dev.composite.operators.rollup;

import dev.composite.config.plan.FieldRef;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.value.Times;
import dev.composite.config.value.Value;
import dev.composite.operators.codec.SortKey;
import dev.composite.operators.flow.JoinedRow;
import dev.composite.operators.flow.Trace;
import dev.composite.packed.Packed;
import dev.composite.packed.Unpacker;
import java.util.ArrayList;
import java.util.List;

/**
 * What a joined row would give its output row if it won.
 *
 * @param picks the values of the plan's picks
 * @param fields under {@code columns: all}, each field's column name and then its value
 */
record Candidate(long sources, List<Value> picks, List<Value> fields) {

  static Candidate of(JoinedRow row, Plan plan) {
    List<Value> picks = new ArrayList<>(plan.output().picks().size());
    for (int pick = 0; pick < plan.output().picks().size(); pick++) {
      picks.add(plan.output().picks().get(pick).evaluateWithStandIns(row, plan.zone()));
    }
    List<Value> fields = new ArrayList<>();
    if (plan.output().allFields()) {
      row.parts().forEach(part -> fields.addAll(namedFields(part, plan)));
    }
    return new Candidate(row.sources(), picks, fields);
  }

  static Candidate unpack(Packed ranked) {
    Unpacker unpacker = SortKey.payloadOf(ranked);
    return new Candidate(unpacker.readLong(), unpacker.readValues(), unpacker.readValues());
  }

  /**
   * Packs the candidate so that the winner sorts first: the latest, the earlier source, the least.
   */
  Packed rank(JoinedRow row, Plan plan) {
    SortKey key = new SortKey(plan.zone());
    for (FieldRef updatedAt : plan.output().recency()) {
      key.descending(Times.asMoment(updatedAt.read(row), plan.zone()));
    }
    if (plan.combination().isUnion()) {
      key.rank(Long.numberOfTrailingZeros(sources));
    }
    if (plan.output().collapses()) {
      List<Value> copied = plan.output().allFields() ? fieldValues(plan) : picks;
      copied.forEach(value -> key.ascending(Value.StandIn.shown(value)));
      copied.forEach(value -> key.bySpelling(Value.StandIn.shown(value)));
    }
    return key.withPayload(
        packer -> {
          packer.writeLong(sources);
          packer.writeValues(picks);
          packer.writeValues(fields);
        });
  }

  /** An empty value ends each source's, so that a source without a row sorts last. */
  private List<Value> fieldValues(Plan plan) {
    List<Value> values = new ArrayList<>();
    int name = 0;
    for (SourcePlan source : plan.sources()) {
      boolean present = (sources & (1L << source.index())) != 0;
      String prefix = plan.combination() == Plan.Combination.JOIN ? source.alias() + "." : "";
      while (present && name < fields.size() && fields.get(name).text().startsWith(prefix)) {
        values.add(fields.get(name + 1));
        name += 2;
      }
      values.add(Value.EMPTY);
    }
    return values;
  }

  private static List<Value> namedFields(JoinedRow.SourceRow part, Plan plan) {
    int end = part.values().size() - (plan.inquiry() == null ? 0 : Trace.VALUES);
    return part.values().subList(plan.sources().get(part.source()).fields().size(), end);
  }
}
