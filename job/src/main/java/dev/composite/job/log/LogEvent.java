package dev.composite.job.log;

import dev.composite.config.value.Json;
import dev.composite.config.value.Value;
import dev.composite.operators.codec.Codec;
import dev.composite.operators.flow.SourceEvent;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import dev.composite.spi.TransactionLog;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a log's reader tells {@link LogRows}. It is in no checkpoint. */
sealed interface LogEvent {
  LogEventCodec FORMAT = new LogEventCodec();

  /**
   * How the source's rows look from here on.
   *
   * @param beginsSnapshot whether the rows up to the next {@link EndOfSnapshot} replace all that it
   *     has
   * @param caution see {@link TransactionLog#caution}
   */
  record Description(
      int source, TransactionLog.TableDescription table, boolean beginsSnapshot, String caution)
      implements LogEvent {}

  record Edit(int source, @Nullable List<Value> before, @Nullable List<Value> after)
      implements LogEvent {}

  record EndOfSnapshot(int source) implements LogEvent {}

  record Truncation(int source) implements LogEvent {}

  /** For the monitor. */
  record LogReport(SourceEvent.Report report) implements LogEvent {}

  final class LogEventCodec implements Codec<LogEvent> {
    /** A tag is a place in this list. The rare kinds are packed as JSON. */
    private static final List<Class<? extends LogEvent>> KINDS =
        List.of(
            Edit.class, LogReport.class, Description.class, EndOfSnapshot.class, Truncation.class);

    @Override
    public void write(LogEvent event, Packer packer) {
      packer.writeByte(KINDS.indexOf(event.getClass()));
      if (event instanceof Edit change) {
        packer.writeLong(change.source());
        writeRow(change.before(), packer);
        writeRow(change.after(), packer);
      } else if (event instanceof LogReport report) {
        SourceEvent.FORMAT.write(report.report(), packer);
      } else {
        packer.writeText(Json.write(event));
      }
    }

    @Override
    public LogEvent read(Unpacker unpacker) {
      Class<? extends LogEvent> kind = KINDS.get(unpacker.readByte());
      if (kind == Edit.class) {
        return new Edit(unpacker.readInt(), readRow(unpacker), readRow(unpacker));
      }
      return kind == LogReport.class
          ? new LogReport((SourceEvent.Report) SourceEvent.FORMAT.read(unpacker))
          : Json.read(unpacker.readText(), kind);
    }

    private static void writeRow(@Nullable List<Value> row, Packer packer) {
      packer.writeBoolean(row != null);
      if (row != null) {
        packer.writeValues(row);
      }
    }

    private static @Nullable List<Value> readRow(Unpacker unpacker) {
      return unpacker.readBoolean() ? unpacker.readValues() : null;
    }
  }
}
