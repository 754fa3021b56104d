package dev.composite.spi.files;

import static java.util.Objects.requireNonNull;

import dev.composite.config.plan.Origin;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.Format;
import dev.composite.spi.ForwardingSink;
import dev.composite.spi.FurtherPages;
import dev.composite.spi.RawRecord;
import dev.composite.spi.RecordSink;
import dev.composite.spi.SourceFile;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** Reads one file's records, in whichever format it has. */
public final class FileRecords {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int START_BYTES = 1 << 12;
  private static final byte[] GZIP = {0x1f, (byte) 0x8b};

  private interface Decoding {
    void read(Format format, SourceFile file, Origin.Reading reading, RecordSink sink)
        throws IOException;
  }

  private FileRecords() {}

  /** Throws a {@link ConnectorException} if the file cannot be read to its end. */
  public static void read(SourceFile stored, Origin.Reading reading, RecordSink records) {
    read(stored, reading, records, Format::read);
  }

  /** The same, but a second thread may give the sink its records. */
  public static void readAhead(SourceFile stored, Origin.Reading reading, RecordSink records) {
    read(stored, reading, records, FileRecords::decodeAhead);
  }

  private static void decodeAhead(
      Format format, SourceFile file, Origin.Reading reading, RecordSink sink) throws IOException {
    if (format.recordsStayValid()) {
      SinkThread.read(format, file, reading, sink);
    } else {
      format.read(file, reading, sink);
    }
  }

  private static void read(
      SourceFile stored, Origin.Reading reading, RecordSink records, Decoding decoding) {
    RecordSink sink = FolderFields.addingTo(records, stored);
    try {
      SourceFile.Opener content = () -> unpacked(stored);
      SourceFile file =
          stored.openedBy(isLocalAndPlain(stored) ? stored.opener().through(content) : content);
      Format format = formatOf(file, reading);
      SourceFile.Sole sole = file.sole();
      if (sole == null || sole.announcedRecords() == 0) {
        decoding.read(format, file, reading, sink);
      } else {
        RecordCount count = new RecordCount(sink);
        decoding.read(format, file, reading, count);
        count.refuseFewerThan(sole.announcedRecords(), file.name());
      }
    } catch (UncheckedIOException failure) {
      throw SourceFile.unreadable(stored.name(), requireNonNull(failure.getCause()));
    } catch (IOException failure) {
      throw SourceFile.unreadable(stored.name(), failure);
    }
  }

  /** How a file's content ends. One that is not text says for itself whether it is complete. */
  public static FileEnd endOf(SourceFile file, Origin.Reading reading) {
    try (InputStream bytes = unpacked(file)) {
      byte[] start = bytes.readNBytes(START_BYTES);
      boolean isText =
          reading.formats().stream()
              .noneMatch(format -> format.likeness(start) == Format.Likeness.CERTAIN);
      return isText
          ? FileEnd.of(new SequenceInputStream(new ByteArrayInputStream(start), bytes))
          : FileEnd.NOT_TEXT;
    } catch (IOException failure) {
      throw SourceFile.unreadable(file.name(), failure);
    }
  }

  private static Format formatOf(SourceFile file, Origin.Reading reading) throws IOException {
    byte[] start;
    try (InputStream bytes = file.opener().open()) {
      start = bytes.readNBytes(START_BYTES);
    }
    Optional<Format> likeliest =
        reading.formats().stream()
            .filter(format -> format.likeness(start) != Format.Likeness.NONE)
            .max(Comparator.comparing(format -> format.likeness(start)));
    Stream<Format> named =
        reading.formats().stream().filter(format -> format.extensions().contains(file.extension()));
    String unknown = file.name() + " is in no known format. Set `format`.";
    return likeliest
        .filter(format -> format.likeness(start) == Format.Likeness.CERTAIN)
        .or(() -> reading.formatNamed(reading.settings().text("format")))
        .or(named::findFirst)
        .or(() -> likeliest)
        .orElseThrow(() -> ConnectorException.misconfigured(unknown));
  }

  private static boolean isLocalAndPlain(SourceFile file) throws IOException {
    Path local = file.opener().localFile().orElse(null);
    if (local == null) {
      return false;
    }
    try (InputStream bytes = Files.newInputStream(local)) {
      return !Arrays.equals(bytes.readNBytes(GZIP.length), GZIP);
    }
  }

  private static InputStream unpacked(SourceFile file) throws IOException {
    InputStream bytes = new BufferedInputStream(file.opener().open(), BUFFER_BYTES);
    try {
      bytes.mark(GZIP.length);
      boolean isPacked = Arrays.equals(bytes.readNBytes(GZIP.length), GZIP);
      bytes.reset();
      return isPacked ? new GZIPInputStream(bytes, BUFFER_BYTES) : bytes;
    } catch (IOException failure) {
      bytes.close();
      throw failure;
    }
  }

  /** Counts the records of a download whose server has said how many there are. */
  private static final class RecordCount extends ForwardingSink {
    private long count;
    private boolean goesOn = true;

    RecordCount(RecordSink sink) {
      super(sink);
    }

    /** A read that its sink has stopped tells nothing. */
    void refuseFewerThan(long announced, String file) {
      if (goesOn && count < announced) {
        throw FurtherPages.unreadable(
            file,
            "it has %s of the %s records that its headers announce".formatted(count, announced),
            new FurtherPages(true).mend());
      }
    }

    @Override
    public boolean record(RawRecord record) {
      count++;
      goesOn = super.record(record);
      return goesOn;
    }
  }
}
