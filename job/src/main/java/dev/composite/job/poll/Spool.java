package dev.composite.job.poll;

import dev.composite.config.value.Keys;
import dev.composite.operators.flow.SourceContent;
import dev.composite.operators.flow.SourceEvent;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import dev.composite.spi.ScratchException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * A read, set aside on disk until it is known to be complete. It is in no checkpoint: after a
 * restore the source is simply read again.
 */
final class Spool implements Closeable {
  private static final int BUFFER_BYTES = 1 << 16;

  private final Path folder;
  private final FileChannel file;
  private final DataOutputStream output;
  private final MessageDigest digest = Keys.newSha256();
  private @Nullable DataInputStream input;
  private long size;
  private long remaining;

  Spool(Path folder) {
    this.folder = folder;
    try {
      // Unlinked at once where the system allows it, so that not even a kill leaves it behind.
      file =
          FileChannel.open(
              Files.createTempFile(folder, "spool-", ""),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException failure) {
      throw noRoom(failure);
    }
    output =
        new DataOutputStream(
            new BufferedOutputStream(
                new DigestOutputStream(Channels.newOutputStream(file), digest), BUFFER_BYTES));
  }

  void add(String key, SourceContent content) {
    Packer packer = new Packer();
    packer.writeText(key);
    packer.writePacked(content.pack());
    try {
      packer.pack().writeTo(output);
    } catch (IOException failure) {
      throw noRoom(failure);
    }
    size++;
    remaining++;
  }

  void flush() {
    try {
      output.flush();
    } catch (IOException failure) {
      throw noRoom(failure);
    }
  }

  /** The SHA-256 of the records. It is asked for once, after the last has been added. */
  String fingerprint() {
    flush();
    return HexFormat.of().formatHex(digest.digest());
  }

  long size() {
    return size;
  }

  long remaining() {
    return remaining;
  }

  /** The next record, from the first. Nothing more can be added. */
  SourceEvent.Upsert take(int source, long read) throws IOException {
    if (input == null) {
      flush();
      input =
          new DataInputStream(
              new BufferedInputStream(Channels.newInputStream(file.position(0)), BUFFER_BYTES));
    }
    remaining--;
    Unpacker record = Packed.readFrom(input).unpack();
    return new SourceEvent.Upsert(source, record.readText(), read, record.readPacked());
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  /** A thread that is interrupted as it writes closes the file, which is no fault of the disk. */
  private RuntimeException noRoom(IOException failure) {
    return failure instanceof ClosedChannelException
        ? new CancellationException("The job is stopping.")
        : new ScratchException(folder, failure);
  }
}
