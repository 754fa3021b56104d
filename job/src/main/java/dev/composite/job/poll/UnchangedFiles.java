package dev.composite.job.poll;

import static java.util.Objects.requireNonNullElseGet;

import dev.composite.spi.ConnectorException;
import dev.composite.spi.SourceFile;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Remembers by their stamps what files held, so that a poll reads none that has not changed. */
final class UnchangedFiles {
  private static final int POLLS_REMEMBERED = 30;

  private Map<String, String> fingerprintsByStamp = Map.of();
  private List<String> brokenStamps = List.of();
  private String reason = "";
  private int pollsLeft;

  /** Each file's fingerprint by its name, in the order of the files. */
  Map<String, String> fingerprints(List<SourceFile> files) {
    Map<String, String> current = new HashMap<>();
    Map<String, String> byName = new LinkedHashMap<>();
    for (SourceFile file : files) {
      String stamp = file.name() + ":" + file.stamp();
      current.put(stamp, requireNonNullElseGet(fingerprintsByStamp.get(stamp), file::fingerprint));
      byName.put(file.name(), current.get(stamp));
    }
    fingerprintsByStamp = current;
    return byName;
  }

  /** Large broken files are not parsed at every poll. A transient failure is tried at the next. */
  void attempt(List<SourceFile> files, Runnable read) {
    if (pollsLeft > 0 && brokenStamps.equals(SourceFile.stamps(files))) {
      pollsLeft--;
      throw ConnectorException.misconfigured(reason);
    }
    try {
      read.run();
      pollsLeft = 0;
    } catch (ConnectorException unreadable) {
      brokenStamps = SourceFile.stamps(files);
      reason = unreadable.reason();
      pollsLeft = unreadable.isTransient() ? 0 : POLLS_REMEMBERED;
      throw unreadable;
    }
  }
}
