package dev.composite.job.poll;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Hands polls' rounds from their threads to the task's thread. The first of every group are handed
 * over together, the last source first: nothing is published before they are all in, and in that
 * order a left join makes no padded rows only to retract them.
 */
final class Inbox {
  private final List<Round> rounds = new ArrayList<>();
  private int firstRoundsDue;
  private CompletableFuture<Void> available = new CompletableFuture<>();
  private @Nullable Throwable failure;
  private boolean closed;

  Inbox(int groups) {
    firstRoundsDue = groups;
  }

  synchronized void deliver(Round round) throws IOException {
    if (closed) {
      round.discardSpools();
      return;
    }
    rounds.add(round);
    if (firstRoundsDue > 0) {
      firstRoundsDue--;
      rounds.sort(Comparator.comparingInt(Round::lastSource).reversed());
    }
    if (firstRoundsDue == 0) {
      available.complete(null);
    }
  }

  synchronized void fail(Throwable cause) {
    failure = cause;
    available.complete(null);
  }

  /** The next round, if there is one. Throws if a thread has failed. */
  synchronized @Nullable Round take() throws IOException {
    if (failure != null) {
      throw new IOException("A source could not be polled: " + failure.getMessage(), failure);
    }
    if (firstRoundsDue == 0 && !rounds.isEmpty()) {
      return rounds.remove(0);
    }
    if (available.isDone()) {
      available = new CompletableFuture<>();
    }
    return null;
  }

  synchronized CompletableFuture<Void> available() {
    return available;
  }

  synchronized void close() throws IOException {
    closed = true;
    for (Round round : rounds) {
      round.discardSpools();
    }
  }
}
