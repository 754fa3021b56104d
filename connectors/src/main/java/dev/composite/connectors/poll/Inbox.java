package dev.composite.connectors.poll;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Hands polls' outcomes from their threads to the task's thread. */
final class Inbox {
  private final Deque<Outcome> outcomes = new ArrayDeque<>();
  private CompletableFuture<Void> available = new CompletableFuture<>();
  private @Nullable Throwable failure;
  private boolean closed;

  synchronized void deliver(Outcome outcome) throws IOException {
    if (closed) {
      outcome.discardSpool();
    } else {
      outcomes.add(outcome);
      available.complete(null);
    }
  }

  synchronized void fail(Throwable cause) {
    failure = cause;
    available.complete(null);
  }

  /** The next outcome, if there is one. Throws if a thread has failed. */
  synchronized @Nullable Outcome take() throws IOException {
    if (failure != null) {
      throw new IOException("A source could not be polled: " + failure.getMessage(), failure);
    }
    if (outcomes.isEmpty() && available.isDone()) {
      available = new CompletableFuture<>();
    }
    return outcomes.poll();
  }

  synchronized CompletableFuture<Void> available() {
    return available;
  }

  synchronized void close() throws IOException {
    closed = true;
    for (Outcome outcome : outcomes) {
      outcome.discardSpool();
    }
  }
}
