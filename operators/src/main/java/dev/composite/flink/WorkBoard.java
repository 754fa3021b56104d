package dev.composite.flink;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * Where one task offers pieces of work, and others take them and say how they went. A Flink graph
 * has no way back to an earlier task, so this lies on the JobManager. Nothing here is kept: all
 * those tasks restart together.
 */
public final class WorkBoard {
  /** The reply to a wait that has run out. It is short of the time that Flink allows a request. */
  static final String NOT_YET = "";

  /** The reply to a taker once the queue is closed, and to a giver whose work nobody has taken. */
  static final String NONE = "none";

  private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

  private final Map<String, Offers> queues = new HashMap<>();

  private static final class Offers {
    final Queue<String> untaken = new ArrayDeque<>();
    final Queue<CompletableFuture<String>> takers = new ArrayDeque<>();
    final Map<String, CompletableFuture<String>> results = new ConcurrentHashMap<>();
    boolean isClosed;
  }

  public synchronized CompletableFuture<String> answer(BoardRequest request) {
    Offers offers = queues.computeIfAbsent(request.queue(), name -> new Offers());
    return switch (request.verb()) {
      case OFFER -> offer(offers, request.work());
      case TAKE -> take(offers);
      case FINISH -> finish(offers, request.work(), request.result());
      case SETTLE -> settle(offers, request.work());
      case CLOSE -> close(offers);
    };
  }

  synchronized void clear() {
    queues.clear();
  }

  private static CompletableFuture<String> offer(Offers offers, String work) {
    offers.results.put(work, new CompletableFuture<>());
    while (!offers.takers.isEmpty()) {
      if (offers.takers.remove().complete(work)) {
        return none();
      }
    }
    offers.untaken.add(work);
    return none();
  }

  private static CompletableFuture<String> take(Offers offers) {
    if (offers.isClosed) {
      return none();
    }
    if (!offers.untaken.isEmpty()) {
      return CompletableFuture.completedFuture(offers.untaken.remove());
    }
    CompletableFuture<String> taker = new CompletableFuture<>();
    offers.takers.removeIf(CompletableFuture::isDone);
    offers.takers.add(taker);
    return forAWhile(taker);
  }

  private static CompletableFuture<String> finish(Offers offers, String work, String result) {
    Optional.ofNullable(offers.results.get(work)).ifPresent(awaited -> awaited.complete(result));
    return none();
  }

  private static CompletableFuture<String> settle(Offers offers, String work) {
    CompletableFuture<String> result = offers.results.get(work);
    if (result == null || offers.untaken.remove(work)) {
      offers.results.remove(work);
      return none();
    }
    return forAWhile(result.copy())
        .thenApply(
            reply -> {
              if (!reply.equals(NOT_YET)) {
                offers.results.remove(work);
              }
              return reply;
            });
  }

  private static CompletableFuture<String> close(Offers offers) {
    offers.isClosed = true;
    offers.takers.forEach(taker -> taker.complete(NONE));
    return none();
  }

  private static CompletableFuture<String> none() {
    return CompletableFuture.completedFuture(NONE);
  }

  private static CompletableFuture<String> forAWhile(CompletableFuture<String> reply) {
    return reply.completeOnTimeout(NOT_YET, LONGEST_WAIT.toMillis(), TimeUnit.MILLISECONDS);
  }
}
