package dev.composite.operators.rollup;

import static java.util.Objects.requireNonNull;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.Selection;
import dev.composite.operators.flow.Change;
import dev.composite.operators.flow.Parcel;
import dev.composite.operators.runtime.Bundle;
import dev.composite.operators.runtime.Bundling;
import dev.composite.operators.runtime.Initializer;
import dev.composite.operators.runtime.Ports;
import dev.composite.operators.runtime.Tuning;
import dev.composite.operators.state.Bag;
import dev.composite.operators.state.KeyState;
import dev.composite.packed.Packed;
import dev.composite.packed.Unpacker;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/**
 * Keyed by the {@code per} group of a {@code top}, it keeps all its rows in order, and says which
 * gain and lose a place. A change below the last place reads none of the others.
 */
public final class Ranking extends KeyedProcessFunction<String, Parcel, Change>
    implements Bundling<Change> {
  private static final long serialVersionUID = 1;

  private final Plan plan;
  private final Tuning tuning;

  private transient Ports<Change> ports;
  private transient KeyState state;
  private transient Bundle<Change> bundle;
  private transient Selection.Top top;

  public Ranking(Plan plan, Tuning tuning) {
    this.plan = plan;
    this.tuning = tuning;
  }

  @Override
  @Initializer
  public void connect(Ports<Change> operatorPorts) {
    ports = operatorPorts;
    state = new KeyState(ports.shelf(), tuning.pageEntries());
    bundle = new Bundle<>(Change.FORMAT, Change::key, this::apply, tuning);
    top = requireNonNull(plan.output().selection().top());
  }

  @Override
  public void processElement(Parcel changes, Context context, Collector<Change> unused) {
    bundle.add(changes);
  }

  @Override
  public void recompute() {
    ports.shelf().clear();
  }

  /** {@link RankedRows} has what is published. */
  @Override
  public void resend() {}

  @Override
  public void endWindow() {
    bundle.drain();
    state.checkBalanced();
  }

  private void apply(String group, List<Change> changes) {
    ports.shelf().select(group);
    Unpacker stored = state.load();
    Bag topRows = Bag.ofRows(state, stored);
    Packed lastPlace = stored.readOptional();
    boolean matters =
        lastPlace == null
            || changes.stream()
                .anyMatch(change -> requireNonNull(change.row()).compareTo(lastPlace) <= 0);
    List<Packed> before = matters ? leaders(topRows) : List.of();
    changes.forEach(change -> topRows.add(requireNonNull(change.row()), change.weight()));
    List<Packed> after = matters ? leaders(topRows) : List.of();
    emitMissing(before, after, -1);
    emitMissing(after, before, 1);
    Packed ofLeaders = after.size() == top.rows() ? after.get(top.rows() - 1) : null;
    state.save(
        packer -> {
          topRows.write(packer);
          packer.writeOptional(matters ? ofLeaders : lastPlace);
        });
  }

  private List<Packed> leaders(Bag topRows) {
    List<Packed> leaders = new ArrayList<>();
    topRows.visitFrom(
        Packed.EMPTY, leader -> leaders.add(leader) && leaders.size() < top.rows());
    return leaders;
  }

  /**
   * Emits those of some leaders that the others lack or, if places are shown, have in another
   * place.
   */
  private void emitMissing(List<Packed> leaders, List<Packed> others, int weight) {
    String rank = top.rank();
    for (int index = 0; index < leaders.size(); index++) {
      int otherIndex = Collections.binarySearch(others, leaders.get(index));
      if (otherIndex < 0 || (rank != null && otherIndex != index)) {
        TopRow leader = TopRow.ofRanked(leaders.get(index));
        ports.emit((rank == null ? leader : leader.inPlace(rank, index + 1)).placed(weight));
      }
    }
  }
}
