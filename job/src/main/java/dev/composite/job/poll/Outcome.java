package dev.composite.job.poll;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * What one poll found of one source.
 *
 * @param read null if the source is unchanged or unreadable
 * @param spool null if the read has no records
 * @param unreadable why the source cannot be read, or nothing
 */
record Outcome(int source, Poller.@Nullable Read read, @Nullable Spool spool, String unreadable) {
  Outcome withoutRead() {
    return new Outcome(source, null, null, unreadable);
  }

  void discardSpool() throws IOException {
    if (spool != null) {
      spool.close();
    }
  }
}
