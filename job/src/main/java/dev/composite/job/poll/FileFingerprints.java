package dev.composite.job.poll;

import dev.composite.spi.SourceFile;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Remembers files' fingerprints by their stamps, so that a poll reads no file that has not changed.
 */
final class FileFingerprints {
  private Map<String, String> byStamp = Map.of();

  /** Each file's fingerprint by its name, in the order of the files. */
  Map<String, String> of(List<SourceFile> files) {
    Map<String, String> current = new HashMap<>();
    Map<String, String> byName = new LinkedHashMap<>();
    for (SourceFile file : files) {
      String stamp = file.name() + ":" + file.stamp();
      String known = byStamp.get(stamp);
      String fingerprint = known != null ? known : file.fingerprint();
      current.put(stamp, fingerprint);
      byName.put(file.name(), fingerprint);
    }
    byStamp = current;
    return byName;
  }
}
