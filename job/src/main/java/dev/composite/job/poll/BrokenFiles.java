package dev.composite.job.poll;

import dev.composite.spi.ConnectorException;
import dev.composite.spi.SourceFile;
import java.util.List;

/**
 * Remembers for a while why files could not be read, so that a large broken one is not parsed at
 * every poll. A transient failure is tried again at the next.
 */
final class BrokenFiles {
  private static final int POLLS_REMEMBERED = 30;

  private List<String> stamps = List.of();
  private String reason = "";
  private int pollsLeft;

  void attempt(List<SourceFile> files, Runnable read) {
    if (pollsLeft > 0 && stamps.equals(SourceFile.stamps(files))) {
      pollsLeft--;
      throw ConnectorException.misconfigured(reason);
    }
    try {
      read.run();
      pollsLeft = 0;
    } catch (ConnectorException unreadable) {
      stamps = SourceFile.stamps(files);
      reason = unreadable.reason();
      pollsLeft = unreadable.isTransient() ? 0 : POLLS_REMEMBERED;
      throw unreadable;
    }
  }
}
