package dev.composite.job.fetch;

import java.util.List;

/** Events of which no published window has only some: one poll, a snapshot, or transactions. */
public record Fetch<T>(List<FetchEvent<T>> events) {
  /** Frees its spools. */
  public void discard() {
    for (FetchEvent<T> event : events) {
      if (event instanceof FetchEvent.SpooledChanges<T> changes) {
        changes.close();
      }
    }
  }

  int lastSource() {
    return events.stream().mapToInt(FetchEvent::source).max().orElseThrow();
  }
}
