package dev.composite.job.poll;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.composite.config.value.Schema;
import dev.composite.job.fetch.Position;
import dev.composite.job.record.RecordShaper;
import dev.composite.spi.RecordSink;
import dev.composite.spi.RecordSource;
import dev.composite.spi.ScratchFile;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.time.Instant;
import java.util.Optional;

/**
 * Reads all of a source's records at each poll. A read that equals the last goes no further than
 * its spool.
 */
final class WholeRecordPoller implements Poller {

  private final PolledSource polled;
  private final SchemaDriftGuard guard;
  private final RecordSource origin;
  private final ConsistentRead together;
  private final Optional<Reuse> reuse;

  WholeRecordPoller(
      PolledSource polled, RecordSource origin, ConsistentRead together, SchemaDriftGuard guard) {
    this.together = together;
    this.polled = polled;
    this.origin = origin;
    this.guard = guard;
    reuse =
        Reuse.of(
            origin,
            polled.plan().zone() + " " + origin.reading().settings().values(),
            polled.options());
  }

  @Override
  public Optional<Read> poll(Position position, PollOutput output) throws IOException {
    RecordShaper shaper = guard.newShaper();
    HashingOutput hashed = new HashingOutput(output);
    ShapingSink sink = new ShapingSink(shaper, polled.metrics().read(), ShapingSink.into(hashed));
    if (reuse.isEmpty()) {
      together.of(origin).read(sink);
    } else {
      readOrReuse(reuse.get(), sink);
    }
    shaper.assume(origin.location(), sink.assumptions());
    ShapingSink.addFiltered(shaper, hashed);
    Schema schema = shaper.schema();
    String cursor = hashed.hash();
    boolean unchanged =
        position.loaded() && cursor.equals(position.cursor()) && schema.equals(position.schema());
    return unchanged ? Optional.empty() : Optional.of(new Read(cursor, schema, true));
  }

  private void readOrReuse(Reuse snapshot, RecordSink sink) throws IOException {

    try (Reuse.Restored restored = snapshot.restore().orElse(null)) {
      if (restored != null) {
        Recording.replay(restored.content().input(), sink);
        sink.assume(restored.assumption());
        return;
      }
    }
    Instant began = polled.options().clock().instant();
    try (ScratchFile recording = new ScratchFile()) {
      Writer lines = new BufferedWriter(new OutputStreamWriter(recording.output(), UTF_8));
      together.of(origin).read(new Recording(sink, lines));
      lines.flush();
      snapshot.keep(recording.asSource(origin.location()), began);
    }
  }
}
