package dev.composite.flink;

import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.flink.util.FlinkRuntimeException;

/**
 * One queue of a {@link WorkBoard}, from any task's side. An interrupt ends each of its waits with
 * a {@link CancellationException}.
 */
public record WorkQueue(Function<BoardRequest, CompletableFuture<String>> board, String name) {
  /** It must later be {@link #settle}d. */
  public void offer(String work) {
    ask(BoardRequest.Verb.OFFER, work, "");
  }

  /** Waits for the result of work that was offered, or takes that back if nobody has begun it. */
  public Optional<String> settle(String work) {
    String reply = WorkBoard.NOT_YET;
    while (reply.equals(WorkBoard.NOT_YET)) {
      reply = ask(BoardRequest.Verb.SETTLE, work, "");
    }
    return Optional.of(reply).filter(result -> !result.equals(WorkBoard.NONE));
  }

  /**
   * Does each piece of work that it gets, until the queue is closed.
   *
   * @param whileIdle runs every few seconds while there is none
   */
  public void serve(UnaryOperator<String> worker, Runnable whileIdle) {
    for (String work = take(); !work.equals(WorkBoard.NONE); work = take()) {
      if (work.equals(WorkBoard.NOT_YET)) {
        whileIdle.run();
      } else {
        ask(BoardRequest.Verb.FINISH, work, worker.apply(work));
      }
    }
  }

  public void close() {
    ask(BoardRequest.Verb.CLOSE, "", "");
  }

  private String take() {
    return ask(BoardRequest.Verb.TAKE, "", "");
  }

  private String ask(BoardRequest.Verb verb, String work, String result) {
    try {
      return board.apply(new BoardRequest(verb, name, work, result)).get();
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      throw new CancellationException("The job is stopping");
    } catch (ExecutionException lost) {
      throw new FlinkRuntimeException("The JobManager does not answer", lost);
    }
  }
}
