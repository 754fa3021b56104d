package dev.composite.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;

/**
 * Bytes set aside on disk. The file is unlinked at once where the system allows it, so that not
 * even a kill leaves it behind.
 */
public final class ScratchFile implements AutoCloseable {
  private final Path folder;
  private final FileChannel channel;

  /** It and its output throw a {@link ScratchException} if the disk is full. */
  public ScratchFile() throws IOException {
    this(Path.of(System.getProperty("java.io.tmpdir")));
  }

  public ScratchFile(Path folder) throws IOException {
    this.folder = folder;
    try {
      channel =
          FileChannel.open(
              Files.createTempFile(folder, "composite-", ""),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException failure) {
      throw new ScratchException(folder, failure);
    }
  }

  /** It appends, and must not be closed. */
  public OutputStream output() {
    return new FilterOutputStream(Channels.newOutputStream(channel)) {
      @Override
      public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
          out.write(bytes, offset, length);
        } catch (ClosedChannelException stopped) {
          throw stopped;
        } catch (IOException failure) {
          throw new ScratchException(folder, failure);
        }
      }
    };
  }

  /** From the beginning. Only one is read at a time, and closing it leaves the file. */
  public InputStream input() throws IOException {
    return inputAt(0);
  }

  /** From a position. As with {@link #input}, only one is read at a time. */
  public InputStream inputAt(long position) throws IOException {
    return new FilterInputStream(Channels.newInputStream(channel.position(position))) {
      @Override
      public void close() {}
    };
  }

  /** The {@link #output} as UTF-8. It must be flushed, and not closed. */
  public Writer writer() {
    return new BufferedWriter(new OutputStreamWriter(output(), UTF_8));
  }

  /** The {@link #input} as UTF-8. */
  public BufferedReader reader() throws IOException {
    return new BufferedReader(new InputStreamReader(input(), UTF_8));
  }

  public long size() throws IOException {
    return channel.size();
  }

  /** For a reader that skips about. It must not be closed. */
  public SeekableByteChannel channel() {
    return channel;
  }

  /** It is complete, and so has held still for ever. */
  public SourceFile asSource(String name) throws IOException {
    SourceFile.Opener whole = this::input;
    String stamp = new SourceFile(name, Instant.EPOCH, "", whole).fingerprint();
    return new SourceFile(name, Instant.EPOCH, stamp, whole.ofSize(size()));
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
