package dev.composite.job.poll;

import dev.composite.config.value.Schema;
import dev.composite.job.fetch.Position;
import dev.composite.job.record.RecordShaper;
import dev.composite.spi.RecordSink;
import dev.composite.spi.RecordSource;
import dev.composite.spi.ScratchFile;
import java.io.IOException;
import java.io.Writer;
import java.time.Instant;
import java.util.Optional;

/**
 * Reads all of a source's records at each poll. A read that equals the last goes no further than
 * its spool.
 */
record WholeRecordPoller(
    PolledSource polled, RecordSource origin, ConsistentRead together, SchemaDriftGuard guard)
    implements Poller {
  @Override
  public Optional<Read> poll(Position position, PollOutput output) throws IOException {
    RecordShaper shaper = guard.newShaper();
    HashingOutput hashed = new HashingOutput(output);
    ShapingSink sink = new ShapingSink(shaper, polled.metrics().read(), ShapingSink.into(hashed));
    readOrReuse(sink);
    shaper.assume(origin.location(), sink.assumptions());
    ShapingSink.addFiltered(shaper, hashed);
    Schema schema = shaper.schema();
    String cursor = hashed.hash();
    boolean unchanged =
        position.loaded() && cursor.equals(position.cursor()) && schema.equals(position.schema());
    return unchanged ? Optional.empty() : Optional.of(new Read(cursor, schema, true));
  }

  private void readOrReuse(RecordSink sink) throws IOException {
    String details = polled.plan().zone() + " " + origin.reading().settings().values();
    Reuse reuse = new Reuse(origin, details, polled.options());
    if (!reuse.isWanted()) {
      together.of(origin).read(sink);
    } else if (reuse.restore((file, note) -> Recording.replay(file, note, sink)).isEmpty()) {
      Instant began = polled.options().clock().instant();
      try (ScratchFile recording = new ScratchFile()) {
        Writer lines = recording.writer();
        together.of(origin).read(new Recording(sink, lines));
        lines.flush();
        reuse.keep(recording.asSource(origin.location()), began);
      }
    }
  }
}
