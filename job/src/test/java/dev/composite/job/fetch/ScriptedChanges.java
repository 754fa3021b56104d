package dev.composite.job.fetch;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.core.io.InputStatus;

/** Emits one text at each turn. A bar asks for a barrier. */
final class ScriptedChanges implements FetchEvent.SpooledChanges<String> {
  private final int source;
  private final Deque<String> turns;
  private volatile boolean isClosed;

  ScriptedChanges(int source, String... turns) {
    this.source = source;
    this.turns = new ArrayDeque<>(List.of(turns));
  }

  boolean isClosed() {
    return isClosed;
  }

  Fetch<String> alone() {
    return new Fetch<>(List.of(this));
  }

  @Override
  public int source() {
    return source;
  }

  @Override
  public InputStatus emit(Consumer<String> output) {
    String turn = turns.poll();
    if (turn == null) {
      return InputStatus.END_OF_INPUT;
    } else if (turn.equals("|")) {
      return InputStatus.NOTHING_AVAILABLE;
    }
    output.accept(turn);
    return InputStatus.MORE_AVAILABLE;
  }

  @Override
  public void close() {
    isClosed = true;
  }
}
