package dev.composite.job.poll;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.composite.config.value.Json;
import dev.composite.spi.SourceFile;
import dev.composite.spi.files.FileEnd;
import dev.composite.spi.files.FileRecords;
import dev.composite.store.sources.SeenFiles;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a file that is half written from passing for a shorter one. If it was changed in place, and
 * has lost rows or its last line end, it is believed only once it has been still for a while. Each
 * file's inode and extent are in the store, so this holds across builds and restarts.
 */
final class PartialWriteGuard {
  private static final Duration STILL_FOR = Duration.ofSeconds(10);

  /**
   * A file as it was last listed. It is stored as JSON.
   *
   * @param changed when it was last written, in milliseconds since 1970
   * @param inPlace whether it was changed in place, and has not been believed since
   * @param believed what the last read to be believed found, if there was one
   */
  record SeenFile(
      String name,
      String stamp,
      String inode,
      long changed,
      boolean inPlace,
      @Nullable Extent believed) {}

  /**
   * How far a file reached.
   *
   * @param lastKey the hash of its last record's key, which is the first that a cut would lose
   */
  record Extent(String stamp, long records, int lastKey, FileEnd end) {
    /** Of a file that was read before extents were kept. Any change may have lost rows. */
    static final Extent UNKNOWN = new Extent("", Long.MAX_VALUE, 0, FileEnd.NOT_TEXT);
  }

  /** Hears the key of each record in one read of a file. */
  final class ReadCheck {
    private final SourceFile file;
    private final @Nullable Extent before;
    private long records;
    private String lastKey = "";
    private boolean hasFormerLastKey;

    private ReadCheck(SourceFile file) {
      this.file = file;
      before = Optional.ofNullable(seen.get(file.name())).map(SeenFile::believed).orElse(null);
    }

    void count(String key) {
      records++;
      lastKey = key;
      hasFormerLastKey |= before != null && key.hashCode() == before.lastKey();
    }

    /** Throws an {@link UnsettledException} unless the read is to be believed. */
    void end() {
      SeenFile listed = seen.get(file.name());
      if (listed == null) {
        return;
      }
      boolean isAsBefore = before != null && before.stamp().equals(file.stamp());
      FileEnd end =
          isAsBefore
              ? requireNonNull(before).end()
              : FileRecords.endOf(file, polled.source().origin().reading());
      if (mayBeHalfWritten(listed) && seemsCut(end)) {
        doubted = listed;
        throw new UnsettledException(file.name());
      }
      read.put(file.name(), new Extent(file.stamp(), records, lastKey.hashCode(), end));
    }

    private boolean seemsCut(FileEnd end) {
      if (before == null) {
        return end.mayCutAValue();
      }
      boolean lostRows = records < before.records() || (before.records() > 0 && !hasFormerLastKey);
      // A changelog's deletes are not counted, and some files never have a last line end.
      boolean lengthTells = polled.source().origin().reading().debezium() || end.mayCutAValue();
      return lostRows
          || (before.end().endsALine() && !end.endsALine())
          || (lengthTells && end.length() < before.end().length());
    }
  }

  private final PolledSource polled;
  private final String alias;
  private final Map<String, Extent> read = new HashMap<>();
  private Map<String, SeenFile> seen = new LinkedHashMap<>();
  private Map<String, SeenFile> stored;

  /** It is not parsed again until it changes, or has been still for long enough. */
  private @Nullable SeenFile doubted;

  PartialWriteGuard(PolledSource polled) {
    this.polled = polled;
    alias = polled.source().alias();
    polled.options().recall(store -> SeenFiles.recall(store, polled.plan().id(), alias)).stream()
        .flatMap(json -> Stream.of(Json.read(json, SeenFile[].class)))
        .forEach(file -> seen.put(file.name(), file));
    stored = Map.copyOf(seen);
  }

  /** Around all that a poll does with the files. If that returns, its reads are believed. */
  <T> T watch(List<SourceFile> files, Supplier<T> poll) {
    seen = listed(files);
    read.clear();
    try {
      if (doubted != null
          && doubted.equals(seen.get(doubted.name()))
          && mayBeHalfWritten(doubted)) {
        throw new UnsettledException(doubted.name());
      }
      T result = poll.get();
      seen.replaceAll((name, file) -> believing(file));
      return result;
    } finally {
      remember();
    }
  }

  ReadCheck check(SourceFile file) {
    return new ReadCheck(file);
  }

  private Map<String, SeenFile> listed(List<SourceFile> files) {
    Map<String, SeenFile> listed = new LinkedHashMap<>();
    for (SourceFile file : files) {
      if (file.inode() != null) {
        listed.put(file.name(), listed(file, file.inode()));
      }
    }
    return listed;
  }

  private SeenFile listed(SourceFile file, SourceFile.Inode inode) {
    SeenFile before = seen.get(file.name());
    if (before != null && before.stamp().equals(file.stamp())) {
      return before;
    }
    return new SeenFile(
        file.name(),
        file.stamp(),
        inode.id(),
        Math.min(file.modified().toEpochMilli(), polled.options().clock().millis()),
        inode.writtenUnderItsName() || (before != null && before.inode().equals(inode.id())),
        before == null ? null : before.believed());
  }

  private boolean mayBeHalfWritten(SeenFile file) {
    return file.inPlace()
        && polled.options().clock().millis() < file.changed() + STILL_FOR.toMillis();
  }

  private SeenFile believing(SeenFile file) {
    Extent extent =
        read.getOrDefault(file.name(), requireNonNullElse(file.believed(), Extent.UNKNOWN));
    return new SeenFile(file.name(), file.stamp(), file.inode(), file.changed(), false, extent);
  }

  private void remember() {
    if (!seen.equals(stored)) {
      polled.remember(job -> SeenFiles.keep(job, alias, Json.write(seen.values())));
      stored = Map.copyOf(seen);
    }
  }
}
