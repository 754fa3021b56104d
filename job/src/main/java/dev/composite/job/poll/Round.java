package dev.composite.job.poll;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * What one poll of a group of sources found. No window has only some of its reads.
 *
 * @param outcomes one for each source, in the group's order
 * @param done to be completed with every source's position when the group may be polled again
 */
record Round(List<Outcome> outcomes, CompletableFuture<List<Position>> done) {
  int lastSource() {
    return outcomes.get(outcomes.size() - 1).source();
  }

  boolean hasReads() {
    return outcomes.stream().anyMatch(outcome -> outcome.read() != null);
  }

  List<String> reasons() {
    return outcomes.stream().map(Outcome::unreadable).toList();
  }

  void discardSpools() throws IOException {
    for (Outcome outcome : outcomes) {
      outcome.discardSpool();
    }
  }
}
