package dev.composite.job.poll;

import static java.util.Objects.requireNonNull;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.plan.Origin;
import dev.composite.config.value.Keys;
import dev.composite.spi.ScratchFile;
import dev.composite.spi.SourceFile;
import dev.composite.store.Store;
import dev.composite.store.sources.Snapshots;
import dev.composite.store.sources.Snapshots.SavedRead;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * One source's snapshot, if its connection has {@code reuse}. A build or a preview may read it, and
 * every job but a preview renews it.
 *
 * @param details they tell apart what is read at one location
 */
record Reuse(Origin origin, String details, ReadOptions options) {
  /** Reads a snapshot's content, and notes the assumption that says so. */
  interface SnapshotReader<T> {
    T read(SourceFile content, String assumption) throws IOException;
  }

  boolean isWanted() {
    return duration().isPresent();
  }

  /** Empty if there is none to use. One that no longer has its fingerprint is passed over. */
  <T> Optional<T> restore(SnapshotReader<T> reader) throws IOException {
    if (!isWanted() || options.freshness() != ReadOptions.Reread.REUSED) {
      return Optional.empty();
    }
    try (ScratchFile content = new ScratchFile()) {
      Optional<SavedRead> found;
      try (Store store = Store.open(options.realStore())) {
        found =
            new Snapshots(store, store.clock())
                .restore(key(), duration().orElseThrow(), content.output());
      }
      SourceFile file = content.asSource(origin.location());
      if (found.isEmpty() || !found.get().fingerprint().equals(file.stamp())) {
        return Optional.empty();
      }
      String taken = "the snapshot of " + found.get().takenAt().truncatedTo(ChronoUnit.SECONDS);
      return Optional.of(
          reader.read(file, taken + " is reused; `build --fresh` or `recompute` reads it again"));
    }
  }

  /** For a read that has proved to be readable, and that began at a given time. */
  void keep(SourceFile file, Instant began) throws IOException {
    if (isWanted() && !options.isPreview()) {
      try (Store store = options.openStore();
          InputStream content = file.opener().open()) {
        SavedRead read = new SavedRead(file.stamp(), began);
        new Snapshots(store, store.clock()).keep(key(), read, duration().orElseThrow(), content);
      }
    }
  }

  private Optional<Duration> duration() {
    return Optional.ofNullable(origin.connection()).flatMap(used -> used.definition().reuseTime());
  }

  /** A reference may come to stand for another server, while the connection reads as before. */
  private String key() {
    NamedConnection used = requireNonNull(origin.connection());
    return Keys.sha256(
        String.join("\n", used.identity(), used.resolve().identity(), origin.location(), details));
  }
}
