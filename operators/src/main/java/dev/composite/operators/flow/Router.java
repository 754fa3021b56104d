package dev.composite.operators.flow;

import dev.composite.config.plan.FieldRef;
import dev.composite.config.plan.Inquiry;
import dev.composite.config.plan.OutputPlan;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.StagePlan;
import dev.composite.config.value.Coercion;
import dev.composite.config.value.Keys;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.packed.Packed;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a row the key of the operator that it goes to next. */
public record Router(Plan plan) {

  /** The stage at which a source's rows enter; without a join, 0 is the projection. */
  public static int stageOf(int source, Plan plan) {
    int stage = 0;
    while (stage + 1 < plan.stages().size() && plan.stages().get(stage + 1).source(1) <= source) {
      stage++;
    }
    return stage;
  }

  /** It reads no more of the rows joined so far than {@link #route} does. */
  public JoinedRowReader readerFor(int stageIndex) {
    OutputPlan output = plan.output();
    int sources = plan.sources().size();
    if (plan.inquiry() != null) {
      return JoinedRowReader.ofAll(sources);
    }
    if (stageIndex < plan.stages().size()) {
      return JoinedRowReader.of(sources, plan.stages().get(stageIndex).matchedFields(0).stream());
    }
    return output.collapses()
        ? JoinedRowReader.of(
            sources,
            output.key().stream()
                .flatMap(part -> output.picks().get(part.pick()).inputs().stream()))
        : JoinedRowReader.ofIdentities(sources);
  }

  /**
   * Addresses a row to a side of a stage or, past the last stage, to the projection.
   *
   * @param row the row with all the fields that its key needs
   * @param packed the row as it travels on
   * @return null if the row matches nothing and the stage would drop it, or if an inquiry is about
   *     another
   */
  public @Nullable Change route(
      int stageIndex,
      int side,
      JoinedRow row,
      Packed packed,
      @Nullable Packed summary,
      int weight) {
    Inquiry inquiry = plan.inquiry();
    if (stageIndex == plan.stages().size()) {
      String key = rowKey(row);
      return inquiry == null || inquiry.isAbout(key, row, plan)
          ? new Change(key, Change.UNMATCHABLE, packed, summary, weight)
          : null;
    }
    StagePlan stage = plan.stages().get(stageIndex);
    List<FieldRef> fields = stage.key(side);
    List<Value> key = new ArrayList<>(fields.size());
    boolean matchable = true;
    long capitals = 0;
    int characters = 0;
    for (int part = 0; part < fields.size(); part++) {
      Coercion coercion = stage.coercions().get(part);
      Value value = fields.get(part).find(row);
      Value normalized = value == null ? Value.EMPTY : coercion.normalize(value);
      matchable &=
          value != null
              && !coercion.rejects(normalized)
              && (!normalized.isEmpty() || plan.matchesEmptyKeys());
      capitals |= value == null ? 0 : Capitals.of(value, normalized, characters);
      characters += Capitals.lengthOf(normalized);
      key.add(normalized);
    }
    StagePlan.AsOf asOf = stage.asOf();
    matchable &= asOf == null || !Texts.trim(asOf.field(side).read(row).text()).isEmpty();
    if (!matchable && !keepsUnmatched(stage, side)) {
      return null;
    }
    String joinKey = Keys.of(key);
    return inquiry != null && stage.hasTableKey() && !inquiry.mayBeAbout(joinKey, plan)
        ? null
        : new Change(
            joinKey, matchable ? side : Change.UNMATCHABLE, packed, summary, weight, capitals);
  }

  private static boolean keepsUnmatched(StagePlan stage, int side) {
    List<StagePlan.JoinStep> steps = stage.steps();
    return (side == 0 || steps.get(side - 1).type().keepsUnmatchedRight())
        && steps.subList(side, steps.size()).stream()
            .allMatch(step -> step.type().keepsUnmatchedLeft());
  }

  private String rowKey(JoinedRow row) {
    OutputPlan output = plan.output();
    if (!output.collapses()) {
      return identityKey(row);
    }
    List<Value> key = new ArrayList<>(output.key().size());
    for (int index = 0; index < output.key().size(); index++) {
      OutputPlan.KeyPart part = output.key().get(index);
      key.add(
          part.coercion().normalize(output.picks().get(part.pick()).evaluate(row, plan.zone())));
    }
    return Keys.of(key);
  }

  private String identityKey(JoinedRow row) {
    if (plan.combination().isUnion()) {
      JoinedRow.SourceRow part = row.parts().get(0);
      return plan.dedupsByContent()
          ? "[" + part.identity() + "]"
          : "[\"" + plan.sources().get(part.source()).alias() + "\"," + part.identity() + "]";
    }
    StringBuilder key = new StringBuilder(64);
    for (int source = 0; source < plan.sources().size(); source++) {
      key.append(source == 0 ? '[' : ',');
      if (row.has(source)) {
        key.append(row.part(source).identity());
      } else {
        key.append("null").append(",null".repeat(plan.sources().get(source).identityWidth() - 1));
      }
    }
    return key.append(']').toString();
  }
}
