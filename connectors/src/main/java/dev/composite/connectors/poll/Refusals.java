package dev.composite.connectors.poll;

import dev.composite.connectors.file.SourceFile;
import dev.composite.connectors.record.UnreadableSourceException;
import java.util.List;

/**
 * Remembers for a while why files could not be read, so that a large broken one is not parsed at
 * every poll.
 */
final class Refusals {
  private static final int POLLS_REMEMBERED = 30;

  private List<String> stamps = List.of();
  private String reason = "";
  private int pollsLeft;

  void attempt(List<SourceFile> files, Runnable read) {
    if (pollsLeft > 0 && stamps.equals(SourceFile.stamps(files))) {
      pollsLeft--;
      throw new UnreadableSourceException(reason);
    }
    try {
      read.run();
      pollsLeft = 0;
    } catch (UnreadableSourceException unreadable) {
      stamps = SourceFile.stamps(files);
      reason = unreadable.reason();
      pollsLeft = POLLS_REMEMBERED;
      throw unreadable;
    }
  }
}
