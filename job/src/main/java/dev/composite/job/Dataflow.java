package dev.composite.job;

import static java.util.stream.Collectors.joining;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.plan.StagePlan;
import dev.composite.operators.flow.Change;
import dev.composite.operators.flow.Parcel;
import dev.composite.operators.flow.SourceEvent;
import dev.composite.operators.flow.Tally;
import dev.composite.operators.flow.Update;
import dev.composite.operators.gate.Docket;
import dev.composite.operators.gate.Gate;
import dev.composite.operators.gate.MonitorFactory;
import dev.composite.operators.gate.Release;
import dev.composite.operators.gate.Verdict;
import dev.composite.operators.join.AsOfStage;
import dev.composite.operators.join.JoinStage;
import dev.composite.operators.join.NearKey;
import dev.composite.operators.join.NearMisses;
import dev.composite.operators.rollup.TopRow;
import dev.composite.operators.rollup.Projection;
import dev.composite.operators.rollup.RankedRows;
import dev.composite.operators.rollup.Ranking;
import dev.composite.operators.runtime.BundlingCoOperator;
import dev.composite.operators.runtime.BundlingOperator;
import dev.composite.operators.runtime.Provenance;
import dev.composite.operators.runtime.Tuning;
import dev.composite.operators.source.SourceTable;
import dev.composite.operators.trace.RowTracer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.graph.StreamGraphHasherV2;
import org.apache.flink.streaming.api.transformations.TwoInputTransformation;

/**
 * The one graph that computes a composite, from source events to released windows. Builds and
 * running jobs differ only in whether their sources end.
 *
 * <pre>
 * events ─ SourceTable ─ JoinStage ─ … ─ JoinStage ─ Projection ─ Gate ─ releases
 *    └─ reports, and tallies from every step ─ Monitor ─ verdicts ─┘
 * </pre>
 *
 * <p>A {@code top} adds Ranking and RankedRows before the gate.
 */
public final class Dataflow {
  /** The buffer timeout from the monitor on, where no barrier follows to flush a record. */
  static final long AT_ONCE = ExecutionOptions.FLUSH_AFTER_EVERY_RECORD;

  /**
   * What the sources give. The events of one key must come in order, and so from one subtask.
   *
   * @param rows for each source, its keyed events
   */
  public record Inputs(List<DataStream<SourceEvent>> rows, DataStream<SourceEvent> reports) {}

  /**
   * What kind of job it is.
   *
   * @param preview whether to count the keys that another coercion would match
   */
  public record Purpose(Boundedness boundedness, boolean preview, String lineage, Docket docket) {}

  private final Plan plan;
  private final Tuning tuning;
  private final Purpose purpose;
  private final Provenance provenance;
  private final Shuffles shuffles;

  /** Every stream of rows and findings that goes to the gate. */
  private final List<DataStream<Parcel>> updates = new ArrayList<>();

  private final List<DataStream<Tally>> tallies = new ArrayList<>();
  private final List<DataStream<Parcel>> nearKeys = new ArrayList<>();

  private Dataflow(Plan plan, Tuning tuning, Purpose purpose) {
    this.plan = plan;
    this.tuning = tuning;
    this.purpose = purpose;
    provenance = new Provenance(plan.id(), plan.fingerprint(), purpose.lineage());
    shuffles = new Shuffles(plan, tuning);
  }

  public static DataStream<Release> assemble(
      Inputs inputs, Plan plan, Tuning tuning, Purpose purpose) {
    return new Dataflow(plan, tuning, purpose).assemble(inputs);
  }

  private DataStream<Release> assemble(Inputs inputs) {
    List<DataStream<Parcel>> tables =
        plan.sources().stream()
            .map(source -> table(source, inputs.rows().get(source.index())))
            .toList();

    DataStream<Parcel> rows = plan.stages().isEmpty() ? union(tables) : tables.get(0);
    for (int stage = 0; stage < plan.stages().size(); stage++) {
      rows = join(stage, rows, tables);
    }
    if (!plan.lastStageProjects()) {
      project(rows);
    }
    if (!nearKeys.isEmpty()) {
      countNearMisses();
    }
    return gate(monitor(inputs.reports()));
  }

  private void countNearMisses() {
    tallies.add(
        identify(
            Shuffles.byKeyGroup(union(nearKeys))
                .transform(
                    "Near misses",
                    Tally.TYPE,
                    new BundlingOperator<>(new NearMisses(plan, tuning), provenance, tuning)),
            "near-misses"));
  }

  private DataStream<Verdict> monitor(DataStream<SourceEvent> reports) {
    MonitorFactory monitor =
        new MonitorFactory(plan, provenance, purpose.docket(), purpose.boundedness());
    return reports
        .global()
        .connect(union(tallies).global())
        .transform("Monitor", Verdict.FORMAT.typeInformation(), monitor)
        .uid(monitorUid(plan, plan.fingerprint().current()))
        // Flink looks for state under this name first.
        .setUidHash(operatorId(monitorUid(plan, plan.fingerprint().withNotify())))
        .setBufferTimeout(AT_ONCE)
        .forceNonParallel();
  }

  private DataStream<Parcel> table(SourcePlan source, DataStream<SourceEvent> events) {
    SourceGraph.KeyOf<SourceEvent> key = event -> ((SourceEvent.Keyed) event).key();
    DataStream<Parcel> parcels =
        shuffles.packByKey(events, SourceEvent.FORMAT, key, "events/" + source.alias());
    return changesOf(
        Shuffles.byKeyGroup(parcels)
            .transform(
                "Source " + source.alias(),
                Change.TYPE,
                new BundlingOperator<>(new SourceTable(plan, source), provenance, tuning)),
        "source/" + source.alias());
  }

  private DataStream<Parcel> join(
      int index, DataStream<Parcel> soFar, List<DataStream<Parcel>> tables) {
    List<StagePlan.Step> steps = plan.stages().get(index).steps();
    String aliases =
        steps.stream().map(step -> plan.aliases().get(step.source())).collect(joining("+"));
    DataStream<Parcel> joined =
        union(steps.stream().map(step -> tables.get(step.source())).toList());
    SingleOutputStreamOperator<Change> stage =
        Shuffles.byKeyGroup(soFar)
            .connect(Shuffles.byKeyGroup(joined))
            .transform(
                "Join " + aliases,
                Change.TYPE,
                plan.stages().get(index).asOf() == null
                    ? new BundlingCoOperator<Parcel, Change>(
                        new JoinStage(plan, index, tuning, purpose.preview()), provenance, tuning)
                    : new BundlingCoOperator<Parcel, Change>(
                        new AsOfStage(plan, index, tuning), provenance, tuning));
    if (index == plan.stages().size() - 1 && plan.lastStageProjects()) {
      rank(stage);
    }
    if (purpose.preview()) {
      DataStream<NearKey> near = stage.getSideOutput(NearKey.SIDE_OUTPUT);
      nearKeys.add(
          shuffles.packByKey(near, NearKey.FORMAT, NearKey::route, "near-keys/" + aliases));
    }
    return changesOf(stage, "join/" + aliases);
  }

  private void project(DataStream<Parcel> rows) {
    SingleOutputStreamOperator<Update> projection =
        Shuffles.byKeyGroup(rows)
            .transform(
                "Projection",
                Update.TYPE,
                new BundlingOperator<>(new Projection(plan, tuning), provenance, tuning));
    collectSideOutputs(projection, "projection");
    updates.add(shuffles.packByBucket(projection, "rows"));
    rank(projection);
    if (plan.inquiry() != null) {
      trace(rows);
    }
  }

  private void rank(SingleOutputStreamOperator<?> projection) {
    if (plan.output().selection().top() == null) {
      return;
    }
    DataStream<Parcel> topRows =
        shuffles.packByKey(
            projection.getSideOutput(TopRow.SIDE_OUTPUT),
            Change.FORMAT,
            Change::key,
            "contenders");
    DataStream<Parcel> placed =
        changesOf(
            Shuffles.byKeyGroup(topRows)
                .transform(
                    "Ranking",
                    Change.TYPE,
                    new BundlingOperator<>(new Ranking(plan, tuning), provenance, tuning)),
            "ranking");
    SingleOutputStreamOperator<Update> ranked =
        Shuffles.byKeyGroup(placed)
            .transform(
                "Ranked rows",
                Update.TYPE,
                new BundlingOperator<>(new RankedRows(tuning), provenance, tuning));
    collectSideOutputs(ranked, "ranked-rows");
    updates.add(shuffles.packByBucket(ranked, "ranked-rows"));
  }

  private void trace(DataStream<Parcel> rows) {
    tallies.add(
        identify(
            Shuffles.byKeyGroup(rows)
                .transform(
                    "Row tracer",
                    Tally.TYPE,
                    new BundlingOperator<>(new RowTracer(plan, tuning), provenance, tuning)),
            "witness"));
  }

  private DataStream<Release> gate(DataStream<Verdict> verdicts) {
    KeyedStream<Parcel, Integer> byBucket = Shuffles.byBucket(union(updates));
    SingleOutputStreamOperator<Release> gate =
        byBucket
            .connect(verdicts.broadcast())
            .transform("Gate", Release.TYPE, new Gate(plan.id(), tuning, purpose.boundedness()));
    // The API gives an operator keyed state only if both inputs are keyed; verdicts go to all.
    @SuppressWarnings("unchecked")
    TwoInputTransformation<Parcel, ?, Release> transformation =
        (TwoInputTransformation<Parcel, ?, Release>) gate.getTransformation();
    transformation.setStateKeySelectors(byBucket.getKeySelector(), null);
    transformation.setStateKeyType(Types.INT);
    return identify(gate, "gate").setBufferTimeout(AT_ONCE);
  }

  private DataStream<Parcel> changesOf(SingleOutputStreamOperator<Change> operator, String role) {
    collectSideOutputs(operator, role);
    return shuffles.packByKey(operator, Change.FORMAT, Change::key, "changes/" + role);
  }

  private void collectSideOutputs(SingleOutputStreamOperator<?> operator, String role) {
    identify(operator, role);
    updates.add(
        shuffles.packByBucket(operator.getSideOutput(Update.SIDE_OUTPUT), "updates/" + role));
    tallies.add(operator.getSideOutput(Tally.SIDE_OUTPUT));
  }

  private <T> SingleOutputStreamOperator<T> identify(
      SingleOutputStreamOperator<T> operator, String role) {
    return operator.uid(uid(plan, role));
  }

  /** State is found again by this, so it is a stored format. */
  static String uid(Plan plan, String role) {
    return plan.id() + "/" + role;
  }

  /**
   * It has the plan's fingerprint, so that Flink refuses another plan's savepoint before any task
   * starts.
   */
  public static String monitorUid(Plan plan, String fingerprint) {
    return uid(plan, "monitor/" + fingerprint);
  }

  private static String operatorId(String uid) {
    return HexFormat.of().formatHex(StreamGraphHasherV2.generateUserSpecifiedHash(uid));
  }

  static <T> DataStream<T> union(List<DataStream<T>> streams) {
    return streams.stream().reduce((first, second) -> first.union(second)).orElseThrow();
  }
}
