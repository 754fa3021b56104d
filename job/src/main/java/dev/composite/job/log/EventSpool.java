package dev.composite.job.log;

import static java.util.Objects.requireNonNull;

import dev.composite.config.plan.SourcePlan;
import dev.composite.config.value.Value;
import dev.composite.operators.flow.Parcel;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.ScratchFile;
import dev.composite.spi.TransactionLog;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Events that wait to enter the dataflow: in memory while they are few, and then on disk. They are
 * added, and then taken.
 */
final class EventSpool implements TransactionLog.ChangeListener, AutoCloseable {
  private static final int PAGE_BYTES = 1 << 16;

  private final List<SourcePlan> sources;
  private final Path folder;
  private final Packer page = new Packer();
  private int events;
  private @Nullable ScratchFile file;
  private @Nullable DataInputStream input;
  private long pagesOnDisk;

  /** A table's number is its source's place in the list. */
  EventSpool(List<SourcePlan> sources, Path folder) {
    this.folder = folder;
    this.sources = sources;
  }

  @Override
  public void change(int table, @Nullable List<Value> before, @Nullable List<Value> after) {
    add(new LogEvent.Edit(sources.get(table).index(), before, after));
  }

  @Override
  public void truncate(int table) {
    add(new LogEvent.Truncation(sources.get(table).index()));
  }

  void add(LogEvent event) {
    if (page.size() >= PAGE_BYTES) {
      spill();
    }
    LogEvent.FORMAT.write(event, page);
    events++;
  }

  boolean isEmpty() {
    return events == 0;
  }

  boolean isNearlyFull() {
    return pagesOnDisk > 0 || page.size() >= PAGE_BYTES / 2;
  }

  /** Null after the last page. */
  @Nullable Parcel take() throws IOException {
    if (pagesOnDisk > 0) {
      pagesOnDisk--;
      input = input != null ? input : new DataInputStream(requireNonNull(file).input());
      return new Parcel(0, input.readInt(), Packed.readFrom(input));
    }
    Parcel last = events == 0 ? null : new Parcel(0, events, page.pack());
    events = 0;
    return last;
  }

  @Override
  public void close() {
    if (file != null) {
      file.close();
    }
  }

  /** Its failure is no I/O exception, which would pass for a fault of the database. */
  private void spill() {
    try {
      file = file != null ? file : new ScratchFile(folder);
      DataOutputStream output = new DataOutputStream(new BufferedOutputStream(file.output()));
      output.writeInt(events);
      page.pack().writeTo(output);
      output.flush();
    } catch (IOException failure) {
      throw ConnectorException.unavailable(
          "The job cannot set rows aside in its scratch folder " + folder,
          failure,
          "Make room on that disk. Nothing is wrong with the source.");
    }
    page.clear();
    events = 0;
    pagesOnDisk++;
  }
}
