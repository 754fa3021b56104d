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
    private static final int CHANGE = 1;
    private static final int DESCRIPTION = 2;
    private static final int END_OF_SNAPSHOT = 3;
    private static final int TRUNCATION = 4;
    private static final int REPORT = 5;

    @Override
    public void write(LogEvent event, Packer packer) {
      if (event instanceof Edit change) {
        packer.writeByte(CHANGE);
        packer.writeLong(change.source());
        writeRow(change.before(), packer);
        writeRow(change.after(), packer);
      } else if (event instanceof Description description) {
        packer.writeByte(DESCRIPTION);
        packer.writeLong(description.source());
        packer.writeText(Json.write(description.table()));
        packer.writeBoolean(description.beginsSnapshot());
        packer.writeText(description.caution());
      } else if (event instanceof EndOfSnapshot end) {
        packer.writeByte(END_OF_SNAPSHOT);
        packer.writeLong(end.source());
      } else if (event instanceof Truncation truncation) {
        packer.writeByte(TRUNCATION);
        packer.writeLong(truncation.source());
      } else if (event instanceof LogReport report) {
        packer.writeByte(REPORT);
        SourceEvent.FORMAT.write(report.report(), packer);
      }
    }

    @Override
    public LogEvent read(Unpacker unpacker) {
      int tag = unpacker.readByte();
      return switch (tag) {
        case CHANGE -> new Edit(unpacker.readInt(), readRow(unpacker), readRow(unpacker));
        case DESCRIPTION ->
            new Description(
                unpacker.readInt(),
                Json.read(unpacker.readText(), TransactionLog.TableDescription.class),
                unpacker.readBoolean(),
                unpacker.readText());
        case END_OF_SNAPSHOT -> new EndOfSnapshot(unpacker.readInt());
        case TRUNCATION -> new Truncation(unpacker.readInt());
        case REPORT -> new LogReport((SourceEvent.Report) SourceEvent.FORMAT.read(unpacker));
        default -> throw new IllegalStateException("No log event has the tag " + tag);
      };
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
