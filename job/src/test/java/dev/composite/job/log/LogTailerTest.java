package dev.composite.job.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.value.Schema;
import dev.composite.config.value.Value;
import dev.composite.job.fetch.Fetch;
import dev.composite.job.fetch.FetchEvent;
import dev.composite.job.fetch.Handover;
import dev.composite.job.fetch.Position;
import dev.composite.operators.flow.Batch;
import dev.composite.spi.TransactionLog;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.core.io.InputStatus;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogTailerTest {
  private final Handover<Batch> handover = new Handover<>(1);
  private final ScriptedTail tail = new ScriptedTail();
  private final List<String> reached = new ArrayList<>();
  private final List<Long> retained = new ArrayList<>();
  private Instant now = Instant.EPOCH;
  private LogTailer tailer;

  @BeforeEach
  void start(@TempDir Path folder) throws Exception {
    LogFetches fetches = new LogFetches(List.of(3), List.of(Schema.NONE), folder);
    InstantSource clock = () -> now;
    tailer = new LogTailer(tail, fetches, handover, retained::add, clock.withZone(ZoneOffset.UTC));
    assertThat(read()).containsExactly("0 rows at start");
    reached.clear();
  }

  @Test
  void aTransactionWaitsForItsCommitHoweverLargeOrSlow() throws Exception {
    assertThat(read("x".repeat(100_000), "y".repeat(100_000))).isEmpty();
    now = now.plusSeconds(60);
    assertThat(read("z")).isEmpty();

    assertThat(read("commit 1")).containsExactly("3 rows at 1");
    assertThat(reached).containsExactly("1");
  }

  @Test
  void transactionsGoTogetherUntilTheLogIsQuietOrAPageIsNearlyFull() throws Exception {
    assertThat(read("a", "commit 1", "b", "commit 2")).containsExactly("2 rows at 2");
    assertThat(read("x".repeat(40_000), "commit 3", "c", "commit 4"))
        .containsExactly("1 rows at 3", "1 rows at 4");
  }

  @Test
  void otherTablesMoveThePositionAtEachHeartbeat() throws Exception {
    assertThat(read("commit 1")).isEmpty();

    now = now.plusMillis(500);

    assertThat(read()).containsExactly("0 rows at 1");
  }

  @Test
  void onlyWhatACheckpointHasIsConfirmed() throws Exception {
    read("a", "commit 1");
    now = now.plusMillis(500);
    read("b", "commit 2");
    handover.setCheckpointed(Map.of(3, new Position("1", 0, true, Schema.NONE)));
    now = now.plusMillis(500);
    read();

    assertThat(tail.confirmed).containsExactly("", "", "1");
  }

  @Test
  void theServerIsInspectedEveryFewHeartbeats() throws Exception {
    for (int beat = 0; beat < 5; beat++) {
      now = now.plusMillis(500);
      read();
    }

    assertThat(tail.confirmed).hasSize(6);
    assertThat(retained).containsExactly(1L, 2L);
  }

  /** Returns each fetch that the messages have led to. */
  private List<String> read(String... messages) throws Exception {
    tail.messages.addAll(List.of(messages));
    while (tailer.readOne(reached::add)) {}
    List<String> fetches = new ArrayList<>();
    for (Fetch<Batch> fetch = handover.take(); fetch != null; fetch = handover.take()) {
      List<Batch> pages = new ArrayList<>();
      for (FetchEvent<Batch> event : fetch.events()) {
        if (event instanceof SpooledLogEvents changes) {
          while (changes.emit(pages::add) == InputStatus.MORE_AVAILABLE) {}
        } else {
          String cursor = ((FetchEvent.CommitRead<Batch>) event).position().cursor();
          fetches.add(pages.stream().mapToInt(Batch::count).sum() + " rows at " + cursor);
        }
      }
      fetch.discard();
    }
    return fetches;
  }

  /** A message is a commit with its position, or else the text of a new row. */
  static final class ScriptedTail implements TransactionLog.Tail {
    private final Deque<String> messages = new ArrayDeque<>();
    private final List<String> confirmed = new ArrayList<>();
    private Optional<String> position = Optional.of("start");
    private long inspections;

    @Override
    public boolean read(TransactionLog.ChangeListener changes) {
      String message = messages.poll();
      if (message != null && message.startsWith("commit ")) {
        position = Optional.of(message.substring("commit ".length()));
      } else if (message != null) {
        position = Optional.empty();
        changes.change(0, null, List.of(Value.of(message)));
      }
      return message != null;
    }

    @Override
    public Optional<String> position() {
      return position;
    }

    @Override
    public void confirm(String checkpointed) {
      confirmed.add(checkpointed);
    }

    @Override
    public long inspect() {
      return ++inspections;
    }

    @Override
    public void close() {}
  }
}
