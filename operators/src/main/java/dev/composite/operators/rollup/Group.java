package dev.composite.operators.rollup;

import static java.util.Objects.requireNonNull;

import dev.composite.config.plan.OutputPlan;
import dev.composite.config.plan.Plan;
import dev.composite.config.value.Value;
import dev.composite.operators.flow.Change;
import dev.composite.operators.flow.JoinedRow;
import dev.composite.operators.flow.RowFilter;
import dev.composite.operators.state.Bag;
import dev.composite.operators.state.KeyState;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows under one output key, reduced to what its winner and its roll-ups need. */
public final class Group {
  private final Plan plan;
  private final GroupLayout layout;
  private final KeyState state;

  private final Bag candidates;

  /**
   * Most groups have one joined row, which need not be ranked. It waits here, outside all the
   * counts, until another comes.
   */
  private @Nullable Packed loneRow;

  private @Nullable Candidate loneCandidate;

  /** Null until the group has had a second row. */
  private @Nullable RankedCandidates ranking;

  /** For each source, the joined rows that have it. */
  private final long[] presence;

  /**
   * Source rows that a join may repeat. Each is rolled up only when it first comes and last goes.
   */
  private final Bag repeatable;

  private final List<Accumulator> accumulators = new ArrayList<>();
  private final List<FailedInputs> keyFailures = new ArrayList<>();

  /** Null where the composite has no {@code where}. */
  private final @Nullable FailedInputs filterFailures;

  /** What the gate was last told: whether the row is there, and which of its columns fail. */
  boolean published;

  List<Integer> failingColumns;

  /** Under an {@code over} or a {@code top}, what the first of them was last told. */
  @Nullable Packed entered;

  CheckFailures failedChecks;

  public Group(Plan plan, GroupLayout layout, KeyState state, Unpacker unpacker) {
    this.plan = plan;
    this.layout = layout;
    this.state = state;
    loneRow = unpacker.readOptional();
    candidates = new Bag(state, unpacker);
    presence = new long[plan.sources().size()];
    Arrays.setAll(presence, source -> unpacker.readLong());
    repeatable = new Bag(state, unpacker);
    for (OutputPlan.Rollup rollup : layout.accumulated()) {
      boolean onlyEnds = layout.onlyEnds().contains(accumulators.size());
      accumulators.add(new Accumulator(rollup, onlyEnds, plan.zone(), state, unpacker));
    }
    plan.output().key().forEach(part -> keyFailures.add(new FailedInputs(state, unpacker)));
    published = unpacker.readBoolean();
    failingColumns = unpacker.readList(unpacker::readInt);
    filterFailures = plan.output().filter() == null ? null : new FailedInputs(state, unpacker);
    entered = plan.output().comparesRows() ? unpacker.readOptional() : null;
    failedChecks =
        plan.output().selection().checks().isEmpty()
            ? CheckFailures.NONE
            : CheckFailures.read(unpacker);
  }

  /** What only some plans need comes last, and takes no room in the others. */
  public void write(Packer packer) {
    packer.writeOptional(loneRow);
    candidates.write(packer);
    for (long rows : presence) {
      packer.writeLong(rows);
    }
    repeatable.write(packer);
    accumulators.forEach(accumulator -> accumulator.write(packer));
    keyFailures.forEach(failures -> failures.write(packer));
    packer.writeBoolean(published);
    packer.writeLong(failingColumns.size());
    failingColumns.forEach(packer::writeLong);
    if (filterFailures != null) {
      filterFailures.write(packer);
    }
    if (plan.output().comparesRows()) {
      packer.writeOptional(entered);
    }
    if (!plan.output().selection().checks().isEmpty()) {
      failedChecks.write(packer);
    }
  }

  /** Takes from changes what needs no join: their summaries, and the rows that match nothing. */
  public void addUnjoined(List<Change> changes) {
    List<Change> rows = new ArrayList<>();
    for (Change change : changes) {
      if (change.summary() != null) {
        addSummary(change.summary().unpack(), change.weight());
      }
      if (change.row() != null && change.isUnmatchable()) {
        rows.add(change);
      }
    }
    Change.forEachNet(rows, change -> addRow(requireNonNull(change.row()), change.weight()));
  }

  public void addRow(Packed packed, int weight) {
    if (filterFailures != null && !passes(packed, weight, filterFailures)) {
      return;
    }
    Packed lone = loneRow;
    loneRow = null;
    loneCandidate = null;
    if (lone == null && weight == 1 && candidates.isEmpty() && layout.repeatableUnits().isEmpty()) {
      loneRow = packed;
    } else if (weight != -1 || !packed.equals(lone)) {
      if (lone != null) {
        count(lone, 1);
      }
      count(packed, weight);
    }
  }

  private boolean passes(Packed row, int weight, FailedInputs failures) {
    Value verdict = new RowFilter(plan).verdict(JoinedRow.unpack(row));
    if (verdict instanceof Value.Failure failure) {
      failures.add(failure.cause(), weight);
    }
    return verdict.equals(Value.TRUE);
  }

  private void count(Packed packed, int weight) {
    if (ranking == null) {
      ranking = new RankedCandidates(plan);
    }
    JoinedRow row = ranking.read(packed);
    Candidate candidate = Candidate.of(row, plan);
    candidates.add(ranking.rank(candidate, row), weight);
    for (long rest = row.sources(); rest != 0; rest &= rest - 1) {
      presence[Long.numberOfTrailingZeros(rest)] += weight;
    }
    for (int part = 0; part < keyFailures.size(); part++) {
      Value cell = candidate.picks().get(plan.output().key().get(part).pick());
      if (cell instanceof Value.Failure failure) {
        keyFailures.get(part).add(failure.cause(), weight);
      } else if (cell instanceof Value.StandIn standIn) {
        keyFailures.get(part).addStandIn(standIn.cause(), weight);
      }
    }
    for (GroupLayout.Unit unit : layout.repeatableUnits()) {
      if ((row.sources() & unit.sources()) != 0) {
        addRepeatable(row, unit, weight);
      }
    }
  }

  @Nullable Candidate winner() {
    return candidates.isEmpty() ? loneCandidate() : Candidate.unpack(candidates.first());
  }

  long presentSources() {
    Candidate lone = loneCandidate();
    long sources = lone == null ? 0 : lone.sources();
    for (int source = 0; source < presence.length; source++) {
      sources |= presence[source] > 0 ? 1L << source : 0;
    }
    return sources;
  }

  /** A summarised source adds up whether or not the join keeps its rows; only then does it show. */
  Value rollup(int index) {
    OutputPlan.Rollup rollup = plan.output().rollups().get(index);
    boolean joined = (presentSources() & rollup.sources()) != 0;
    return joined
        ? accumulators.get(layout.accumulatorOf().get(index)).result(rollup)
        : Value.EMPTY;
  }

  Value.@Nullable Failure keyFailure(int part) {
    Candidate lone = loneCandidate();
    return lone != null
            && lone.picks().get(plan.output().key().get(part).pick())
                instanceof Value.Failure failure
        ? failure
        : keyFailures.get(part).first();
  }

  /** A key cell, as a stand-in if any of the rows is here because of one. */
  Value markKey(int part, Value cell) {
    return keyFailures.get(part).mark(cell);
  }

  Value.@Nullable Failure filterFailure() {
    return filterFailures == null ? null : filterFailures.first();
  }

  private @Nullable Candidate loneCandidate() {
    if (loneCandidate == null && loneRow != null) {
      loneCandidate = Candidate.of(JoinedRow.unpack(loneRow), plan);
    }
    return loneCandidate;
  }

  private void addSummary(Unpacker summary, int weight) {
    int source = summary.readInt();
    if (source < 0) {
      addCombined(Combiner.tagOf(source), summary);
      return;
    }
    List<OutputPlan.Rollup> rollups = layout.accumulated();
    for (int index = 0; index < rollups.size(); index++) {
      OutputPlan.Rollup rollup = rollups.get(index);
      if (rollup.summarised() && rollup.counts(source)) {
        Contribution input = Contribution.read(rollup, summary);
        int times =
            rollup.countsRecordsOf(source)
                ? repeatable.add(identify(index, source, summary.readText(), input), weight)
                : weight;
        if (times != 0) {
          accumulators.get(index).add(input, times);
        }
      }
    }
  }

  private void addCombined(int source, Unpacker summary) {
    for (int index = 0; index < accumulators.size(); index++) {
      OutputPlan.Rollup rollup = layout.accumulated().get(index);
      if (rollup.summarised() && rollup.counts(source)) {
        accumulators
            .get(index)
            .addAll(new Accumulator(rollup, /* onlyEnds= */ true, plan.zone(), state, summary));
      }
    }
  }

  private void addRepeatable(JoinedRow row, GroupLayout.Unit unit, int weight) {
    List<Contribution> inputs = new ArrayList<>(unit.accumulators().size());
    for (int index : unit.accumulators()) {
      inputs.add(Contribution.of(layout.accumulated().get(index), row, plan.zone()));
    }
    int appeared = repeatable.add(identify(row, unit, inputs), weight);
    boolean padded =
        !plan.combination().isUnion() && (row.sources() & unit.sources()) != unit.sources();
    for (int input = 0; appeared != 0 && input < inputs.size(); input++) {
      if (!padded || !inputs.get(input).value().isEmpty()) {
        accumulators.get(unit.accumulators().get(input)).add(inputs.get(input), appeared);
      }
    }
  }

  /** The values are part of it, so that the two halves of an update are two items. */
  private Packed identify(JoinedRow row, GroupLayout.Unit unit, List<Contribution> inputs) {
    Packer packer = new Packer();
    packer.writeLong(unit.tag());
    packer.writeLong(plan.dedupsByContent() ? 0 : row.sources() & unit.sources());
    for (JoinedRow.SourceRow part : row.parts()) {
      if ((unit.sources() & (1L << part.source())) != 0) {
        packer.writeText(identityOf(part, unit));
      }
    }
    inputs.forEach(input -> input.write(packer));
    return packer.pack();
  }

  private static Packed identify(int accumulator, int source, String record, Contribution input) {
    Packer packer = new Packer();
    packer.writeLong(GroupLayout.ownTag(accumulator));
    packer.writeLong(source);
    packer.writeText(record);
    input.write(packer);
    return packer.pack();
  }

  /** Where identical rows count as one, an identity ends in the hash of its row. */
  private String identityOf(JoinedRow.SourceRow part, GroupLayout.Unit unit) {
    if ((unit.byRecord() & (1L << part.source())) != 0) {
      return part.record();
    }
    String identity = part.identity();
    return plan.dedupsByContent() ? identity.substring(identity.lastIndexOf(',') + 1) : identity;
  }
}
