package dev.composite.job.poll;

import dev.composite.config.value.Texts;
import dev.composite.job.fetch.FetchEvent;
import dev.composite.job.fetch.Position;
import dev.composite.job.fetch.Spool;
import dev.composite.operators.flow.SourceEvent;
import dev.composite.packed.Unpacker;
import java.io.IOException;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.apache.flink.core.io.InputStatus;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One complete read on its way into the dataflow: its records and, if it is whole, its sweep. */
final class PolledRead implements FetchEvent.SpooledChanges<SourceEvent> {
  private static final Logger LOG = LoggerFactory.getLogger(PolledRead.class);
  private static final int RECORDS_A_TURN = 64;

  private final PolledSource polled;
  private final Spool spool;
  private final boolean isWhole;
  private final Position begun;
  private final Position reached;
  private final Sweep sweep;
  private long remaining;

  /** The rows that the source's table is thought to hold size the sweep's slices. */
  PolledRead(PolledSource polled, Position from, Poller.Read read, Spool spool, long rowsHeld) {
    this.polled = polled;
    this.spool = spool;
    isWhole = read.whole();
    begun = from.beginningRead();
    reached = new Position(read.cursor(), begun.reads(), true, read.schema());
    sweep = new Sweep(rowsHeld, polled.plan().window());
    remaining = spool.size();
  }

  /** What fills a spool for this class to read. */
  static PollOutput into(Spool spool) {
    return (key, content) ->
        spool.add(
            record -> {
              record.writeText(key);
              record.writePacked(content);
            });
  }

  Position begun() {
    return begun;
  }

  Position reached() {
    return reached;
  }

  /** How many records the source has, if the read tells. */
  OptionalLong wholeSize() {
    return isWhole ? OptionalLong.of(spool.size()) : OptionalLong.empty();
  }

  @Override
  public int source() {
    return polled.source().index();
  }

  @Override
  public InputStatus emit(Consumer<SourceEvent> output) throws IOException {
    if (remaining > 0) {
      emitRecords(output);
      return InputStatus.MORE_AVAILABLE;
    }
    if (isWhole) {
      sweep.next(key -> output.accept(new SourceEvent.EndOfRead(source(), key, begun.reads())));
      if (!sweep.isDone()) {
        return InputStatus.NOTHING_AVAILABLE;
      }
    }
    LOG.info(
        "{}: source {}: applied read {}, of {} with {}",
        polled.plan().id(),
        polled.source().alias(),
        begun.reads(),
        isWhole ? "the whole source" : "its changes",
        Texts.count(spool.size(), "record"));
    return InputStatus.END_OF_INPUT;
  }

  @Override
  public void close() {
    spool.close();
  }

  private void emitRecords(Consumer<SourceEvent> output) throws IOException {
    long read = isWhole ? begun.reads() : SourceEvent.Upsert.CHANGE;
    long count = Math.min(RECORDS_A_TURN, remaining);
    for (long left = count; left > 0; left--) {
      Unpacker record = spool.take();
      output.accept(new SourceEvent.Upsert(source(), record.readText(), read, record.readPacked()));
    }
    remaining -= count;
    polled.metrics().applied().inc(count);
    polled.metrics().pending().set(remaining);
  }
}
