package dev.composite.job.fetch;

import static java.util.Objects.requireNonNull;

import dev.composite.operators.flow.Batch;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import dev.composite.spi.ScratchException;
import dev.composite.spi.ScratchFile;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Records that are set aside until their read is known to be complete: in memory while they are
 * few, and then on disk. They are added, and then taken, either singly or by pages. A spool is in
 * no checkpoint, so after a restore its source is read again.
 */
public final class Spool implements AutoCloseable {
  private static final int PAGE_BYTES = 1 << 16;

  private final Path folder;
  private final Packer lastPage = new Packer();
  private int recordsInLastPage;
  private long size;
  private @Nullable ScratchFile file;
  private long pagesOnDisk;
  private @Nullable DataInputStream input;
  private Unpacker pageBeingTaken = Packed.EMPTY.unpack();

  public Spool(Path folder) {
    this.folder = folder;
  }

  /** Throws a {@link ScratchException} if the disk is full. A record has at least one byte. */
  public void add(Consumer<Packer> record) {
    if (lastPage.size() >= PAGE_BYTES) {
      spill();
    }
    record.accept(lastPage);
    recordsInLastPage++;
    size++;
  }

  /** How many records have been added. */
  public long size() {
    return size;
  }

  /** Whether it is time to hand it over, if that is to happen before it needs the disk. */
  public boolean isNearlyFull() {
    return pagesOnDisk > 0 || lastPage.size() >= PAGE_BYTES / 2;
  }

  /** The next record, which the caller must read to its end. */
  public Unpacker take() throws IOException {
    if (!pageBeingTaken.hasMore()) {
      pageBeingTaken = requireNonNull(takePage()).records().unpack();
    }
    return pageBeingTaken;
  }

  /** Null after the last. */
  public @Nullable Batch takePage() throws IOException {
    if (pagesOnDisk > 0) {
      pagesOnDisk--;
      if (input == null) {
        input = new DataInputStream(new BufferedInputStream(requireNonNull(file).input()));
      }
      return new Batch(0, input.readInt(), Packed.readFrom(input));
    }
    Batch last = recordsInLastPage == 0 ? null : new Batch(0, recordsInLastPage, lastPage.pack());
    recordsInLastPage = 0;
    return last;
  }

  @Override
  public void close() {
    if (file != null) {
      file.close();
    }
  }

  private void spill() {
    try {
      if (file == null) {
        file = new ScratchFile(folder);
      }
      DataOutputStream output = new DataOutputStream(new BufferedOutputStream(file.output()));
      output.writeInt(recordsInLastPage);
      lastPage.pack().writeTo(output);
      output.flush();
    } catch (IOException closed) {
      // An interrupt closes the file. A fault of the disk is no I/O exception.
      throw new CancellationException("The job is stopping.");
    }
    lastPage.clear();
    recordsInLastPage = 0;
    pagesOnDisk++;
  }
}
