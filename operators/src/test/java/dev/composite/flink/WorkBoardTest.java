package dev.composite.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.flink.BoardRequest.Verb;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class WorkBoardTest {
  private final WorkBoard board = new WorkBoard();
  private final WorkQueue queue = new WorkQueue(board::answer, "table");

  @Test
  void workThatNobodyHasBegunIsTakenBack() {
    queue.offer("work");

    assertThat(queue.settle("work")).isEmpty();
    assertThat(ask(Verb.TAKE, "table", "")).isNotDone();
  }

  @Test
  void workGoesToOneTakerOfItsQueueAndItsResultIsWaitedFor() {
    CompletableFuture<String> ofAnother = ask(Verb.TAKE, "topic", "");
    CompletableFuture<String> first = ask(Verb.TAKE, "table", "");
    CompletableFuture<String> second = ask(Verb.TAKE, "table", "");
    queue.offer("work");
    assertThat(first).isCompletedWithValue("work");
    assertThat(List.of(second, ofAnother)).noneMatch(CompletableFuture::isDone);

    CompletableFuture<String> settled = ask(Verb.SETTLE, "table", "work");
    assertThat(settled).isNotDone();
    assertThat(ask(Verb.FINISH, "table", "work")).isDone();
    assertThat(settled).isCompletedWithValue("result");
  }

  @Test
  void aWorkerServesUntilItsQueueIsClosed() {
    queue.offer("work");

    queue.serve(
        work -> {
          queue.close();
          return work + " done";
        },
        () -> {});

    assertThat(queue.settle("work")).contains("work done");
  }

  private CompletableFuture<String> ask(Verb verb, String name, String work) {
    return board.answer(new BoardRequest(verb, name, work, "result"));
  }
}
