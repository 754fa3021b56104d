package dev.composite.job.poll;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.plan.Origin;
import dev.composite.config.value.Keys;
import dev.composite.spi.ScratchFile;
import dev.composite.spi.SourceFile;
import dev.composite.store.Store;
import dev.composite.store.sources.Snapshots;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** One source's snapshot. A build or a preview may read it; every job but a preview renews it. */
record Reuse(
    Duration duration,
    ReadOptions options,
    String name,
    NamedConnection connection,
    String details) {
  /** A snapshot's content, which must be closed. */
  record Restored(ScratchFile content, SourceFile file, String assumption)
      implements AutoCloseable {
    @Override
    public void close() {
      content.close();
    }
  }

  /**
   * Empty unless the source's connection has `reuse`. The details tell apart what it reads there.
   */
  static Optional<Reuse> of(Origin origin, String details, ReadOptions options) {
    return origin
        .through()
        .flatMap(
            through ->
                through
                    .definition()
                    .reuseTime()
                    .map(time -> new Reuse(time, options, origin.location(), through, details)));
  }

  /** One whose content no longer has its fingerprint is passed over. */
  Optional<Restored> restore() throws IOException {
    if (options.freshness() != ReadOptions.Reread.REUSED) {
      return Optional.empty();
    }
    ScratchFile content = new ScratchFile();
    Optional<Restored> restored = Optional.empty();
    try (Store store = Store.open(options.realStore())) {
      Optional<Snapshots.SavedRead> found =
          new Snapshots(store, store.clock()).restore(key(), duration, content.output());
      SourceFile file = content.asSource(name);
      if (found.isPresent() && found.get().fingerprint().equals(file.stamp())) {
        String taken = "the snapshot of " + found.get().takenAt().truncatedTo(ChronoUnit.SECONDS);
        String assumption = taken + " is reused; `build --fresh` or `recompute` reads it again";
        restored = Optional.of(new Restored(content, file, assumption));
      }
      return restored;
    } finally {
      if (restored.isEmpty()) {
        content.close();
      }
    }
  }

  /** For a read that has proved to be readable, and that began at a given time. */
  void keep(SourceFile file, Instant began) throws IOException {
    if (!options.isPreview()) {
      try (Store store = options.openStore();
          InputStream content = file.opener().open()) {
        new Snapshots(store, store.clock())
            .keep(key(), new Snapshots.SavedRead(file.stamp(), began), duration, content);
      }
    }
  }

  /** A reference may come to stand for another server, while the connection reads as before. */
  private String key() {
    return Keys.sha256(
        String.join("\n", connection.identity(), connection.resolve().identity(), name, details));
  }
}
