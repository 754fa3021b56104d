package dev.composite.operators.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.gate.GateOutcome;
import dev.composite.config.table.Status;
import dev.composite.config.table.TableRow;
import dev.composite.config.table.TableState;
import dev.composite.operators.flow.Batch;
import dev.composite.operators.flow.Update;
import dev.composite.operators.gate.Verdict.Action;
import dev.composite.operators.runtime.Tuning;
import dev.composite.operators.state.KeyGroups;
import dev.composite.packed.Packed;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.util.KeyedTwoInputStreamOperatorTestHarness;
import org.apache.flink.util.function.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GateTest {
  private static final int GATE_BYTES = 1_000;
  private static final TableState STATE = TableState.without(Status.UP_TO_DATE, List.of());

  private final Deque<ThrowingRunnable<? extends Exception>> mail = new ArrayDeque<>();
  private Gate gate;
  private KeyedTwoInputStreamOperatorTestHarness<Integer, Batch, Verdict, Release> harness;

  @BeforeEach
  void start() throws Exception {
    start(null);
  }

  @AfterEach
  void stop() throws Exception {
    harness.close();
  }

  @Test
  void sendsNothingBeforeAVerdictAndNothingOfALaterCut() throws Exception {
    put("a", "1");
    barrier(1);
    put("a", "2");
    put("b", "2");
    barrier(2);
    put("c", "open");
    assertThat(sent()).isEmpty();

    decide(1, Action.RELEASE);
    assertThat(sent()).containsExactly("a=1", "end 1");
    decide(2, Action.RELEASE);
    assertThat(sent()).containsExactlyInAnyOrder("a=2", "b=2", "end 2");
  }

  @Test
  void aCutWithoutAVerdictFoldsForward() throws Exception {
    put("a", "1");
    barrier(1);
    put("a", "3");
    barrier(3);
    decide(3, Action.RELEASE);
    assertThat(sent()).containsExactly("a=3", "end 3");
  }

  @Test
  void aLongHoldKeepsOneVersionOfEachKeyAndStillReleasesFindings() throws Exception {
    for (int cut = 1; cut <= 20; cut++) {
      put("a", "v" + cut);
      barrier(cut);
      decide(cut, Action.HOLD);
    }
    put("gone", null);
    put(new Update(Update.Channel.FINDINGS, "note", Packed.EMPTY));
    barrier(21);
    decide(21, Action.HOLD);
    assertThat(sent()).filteredOn(line -> !line.startsWith("end")).containsExactly("note removed");

    barrier(22);
    decide(22, Action.RELEASE);
    assertThat(sent()).containsExactlyInAnyOrder("a=v20", "gone removed", "end 22");
  }

  @Test
  void whatComesAndGoesDuringTheFirstLoadIsNeverSent() throws Exception {
    put("padded", "1");
    barrier(1);
    put("padded", null);
    barrier(2);
    decide(2, Action.HOLD_FIRST);
    barrier(3);
    decide(3, Action.RELEASE_FIRST);
    assertThat(sent()).containsExactly("end 2", "end 3");
  }

  @Test
  void aReleaseCutShortByARestoreIsFinishedWithoutWhatIsHeldBehindIt() throws Exception {
    List<String> keys = List.of("a", "b", "c", "d");
    String large = "x".repeat(4 * GATE_BYTES);
    for (String key : keys) {
      put(key, large);
    }
    barrier(1);
    for (String key : keys) {
      put(key, "held");
    }
    harness.processElement2(
        new Verdict(1, Action.RELEASE, Action.RELEASE, STATE, GateOutcome.NONE, false), 0);
    mail.remove().run();
    List<String> all = sent();
    assertThat(all).as("one slice, after which a barrier gets through").hasSize(1);

    start(barrier(2));
    decide(1, Action.RELEASE);
    decide(2, Action.HOLD);
    all.addAll(sent());
    assertThat(all)
        .containsExactlyInAnyOrder(
            "a=" + large, "b=" + large, "c=" + large, "d=" + large, "end 1", "end 2");

    start(barrier(3));
    decide(1, Action.RELEASE);
    assertThat(sent()).containsExactly("end 1");
  }

  @Test
  void aSmallReleaseIsFinishedAheadOfTheBarrier() throws Exception {
    put("a", "1");
    put("b", "1");
    barrier(1);
    put("a", "2");
    harness.processElement2(
        new Verdict(1, Action.RELEASE, Action.RELEASE, STATE, GateOutcome.NONE, false), 0);
    barrier(2);
    assertThat(sent()).containsExactlyInAnyOrder("a=1", "b=1", "end 1");
  }

  private void start(OperatorSubtaskState state) throws Exception {
    if (harness != null) {
      harness.close();
    }
    mail.clear();
    gate = new Gate("t", new Tuning(0, 0, GATE_BYTES, 0, 0, 0), Boundedness.CONTINUOUS_UNBOUNDED);
    harness =
        new KeyedTwoInputStreamOperatorTestHarness<>(
            gate, Batch::address, null, Types.INT, KeyGroups.COUNT, 1, 0);
    harness.setup(Release.TYPE.createSerializer(null));
    harness.initializeState(state);
    harness.open();
    gate.setMailboxExecutor(new QueuedMail());
  }

  private void put(String key, String cells) throws Exception {
    put(cells == null ? Update.removingRow(key) : Update.ofRow(key, new TableRow(cells, 1, 1)));
  }

  private void put(Update update) throws Exception {
    harness.processElement1(new Batch(Buckets.of(update), 1, Update.FORMAT.pack(update)), 0);
  }

  private OperatorSubtaskState barrier(long cut) throws Exception {
    harness.prepareSnapshotPreBarrier(cut);
    return harness.snapshot(cut, 0);
  }

  private void decide(long cut, Action rows) throws Exception {
    harness.processElement2(
        new Verdict(cut, rows, Action.RELEASE, STATE, GateOutcome.NONE, false), 0);
    while (!mail.isEmpty()) {
      mail.remove().run();
    }
  }

  private List<String> sent() {
    List<String> lines = new ArrayList<>();
    for (Release release : harness.extractOutputValues()) {
      if (release instanceof Release.Updates batch) {
        batch.forEach(
            update ->
                lines.add(
                    update.key() + (update.isRemoval() ? " removed" : "=" + update.row().cells())));
      } else if (release instanceof Release.End end) {
        lines.add("end " + end.verdict().cut());
      }
    }
    harness.getOutput().clear();
    return lines;
  }

  /** Runs a slice only when the test says so. */
  private final class QueuedMail implements MailboxExecutor {
    @Override
    public void execute(
        MailOptions options,
        ThrowingRunnable<? extends Exception> command,
        String description,
        Object... arguments) {
      mail.add(command);
    }

    @Override
    public void yield() {
      throw new AssertionError("The gate must never block");
    }

    @Override
    public boolean tryYield() {
      return false;
    }

    @Override
    public boolean shouldInterrupt() {
      return false;
    }
  }
}
