package dev.composite.connectors.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.composite.config.plan.Origin;
import dev.composite.config.value.ValueException;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.Format;
import dev.composite.spi.RawRecord;
import dev.composite.spi.RecordSink;
import dev.composite.spi.ScratchFile;
import dev.composite.spi.SourceFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.schema.PrimitiveType;

/** Decodes only the columns that are needed, and holds one page of each at a time. */
final class ParquetFormat implements Format {
  private static final byte[] MAGIC = "PAR1".getBytes(UTF_8);
  private static final int ROWS_A_REPORT = 1 << 12;

  @Override
  public List<String> names() {
    return List.of("parquet");
  }

  /** A text may begin with the same four letters, but not with a control character after them. */
  @Override
  public Likeness likeness(byte[] start) {
    return start.length > MAGIC.length
            && Arrays.equals(start, 0, MAGIC.length, MAGIC, 0, MAGIC.length)
            && start[MAGIC.length] == 0x15
        ? Likeness.CERTAIN
        : Likeness.NONE;
  }

  @Override
  public boolean recordsStayValid() {
    return true;
  }

  @Override
  public void read(SourceFile file, Origin.Reading reading, RecordSink sink) throws IOException {
    sink.progress(0);
    Path local = file.opener().localFile().orElse(null);
    if (local != null) {
      try (SeekableByteChannel bytes = Files.newByteChannel(local)) {
        read(file, bytes, reading, sink);
      }
      return;
    }
    // Parquet is read from its end, and a source may be packed, or come over HTTP.
    try (ScratchFile copy = new ScratchFile();
        InputStream bytes = file.opener().open()) {
      bytes.transferTo(copy.output());
      read(file, copy.channel(), reading, sink);
    }
  }

  private static void read(
      SourceFile file, SeekableByteChannel bytes, Origin.Reading reading, RecordSink sink) {
    ParquetFile parquet = decoding(file, () -> new ParquetFile(bytes));
    ColumnSelection columns = new ColumnSelection(parquet.schema(), sink::needs);
    sink.header(file.name(), columns.names(), columns.types());
    Set<PrimitiveType> texts = decoding(file, () -> parquet.plainTexts(columns.projection()));
    readRows(file, parquet, columns, new ParquetValues(reading.zone(), texts::contains), sink);
  }

  private static void readRows(
      SourceFile file,
      ParquetFile parquet,
      ColumnSelection columns,
      ParquetValues values,
      RecordSink sink) {
    long number = 0;
    double rowCount = parquet.rowGroups().stream().mapToLong(PageReadStore::getRowCount).sum();
    for (PageReadStore group : parquet.rowGroups()) {
      RowGroupReader rows = decoding(file, () -> new RowGroupReader(group, columns, values));
      for (long left = group.getRowCount(); left > 0; left--) {
        long row = ++number;
        if (row % ROWS_A_REPORT == 0) {
          sink.progress(row / rowCount);
        }
        Supplier<String> place = () -> file.name() + " row " + row;
        if (!sink.record(decoding(file, () -> recordOf(rows, place, columns)))) {
          return;
        }
      }
    }
  }

  private static RawRecord recordOf(
      RowGroupReader rows, Supplier<String> place, ColumnSelection columns) {
    try {
      return new RawRecord(place, columns.names(), rows.next(), null);
    } catch (ValueException unreadable) {
      return RawRecord.bad(place, unreadable.reason());
    }
  }

  /** The library throws all kinds of exceptions at a damaged file. */
  private static <T> T decoding(SourceFile file, Callable<T> step) {
    try {
      return step.call();
    } catch (Exception damaged) {
      Throwable cause = ExceptionUtils.getRootCause(damaged);
      throw ConnectorException.misconfigured(
          file.name() + " cannot be read as Parquet", cause, "Export it again.");
    }
  }
}
