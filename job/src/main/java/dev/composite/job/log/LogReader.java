package dev.composite.job.log;

import dev.composite.config.plan.SourcePlan;
import dev.composite.config.value.Schema;
import dev.composite.flink.LocalFolders;
import dev.composite.job.poll.Position;
import dev.composite.job.poll.Positions;
import dev.composite.job.poll.ReadOptions;
import dev.composite.operators.flow.Parcel;
import dev.composite.operators.runtime.MetricGroups;
import dev.composite.spi.Shards;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.InputStatus;
import org.jspecify.annotations.Nullable;

/**
 * Puts shipments into the dataflow. Flink starts a checkpoint only between two calls of {@link
 * #pollNext}, and one call applies whole transactions, so every barrier falls between two of them.
 */
final class LogReader implements SourceReader<Parcel, Positions> {
  private static final Duration TIME_TO_TIDY = Duration.ofSeconds(2);

  private final LoggedSources logged;
  private final List<SourcePlan> sources;
  private final ReadOptions options;
  private final Shards shards;
  private final Path scratch;
  private final Handover handover = new Handover();
  private final NavigableMap<Long, String> byCheckpoint = new TreeMap<>();
  private @Nullable Thread thread;

  /**
   * One for each source. All have the same cursor, which is nothing until a snapshot has been
   * applied.
   */
  private List<Position> positions;

  private Shipment.@Nullable Snapshot applying;
  private int spoolsApplied;
  private boolean hasReportedInThisWindow;
  private boolean hasEnded;

  LogReader(LoggedSources logged, ReadOptions options, Shards shards, SourceReaderContext context) {
    scratch = LocalFolders.temporary(context.getConfiguration());
    this.logged = logged;
    sources = logged.sources();
    this.options = options;
    this.shards = shards;
    positions = Collections.nCopies(sources.size(), Position.START);
    for (SourcePlan source : sources) {
      MetricGroups.source(context.metricGroup(), logged.plan().id(), source.alias())
          .gauge("retainedLogBytes", handover::retainedBytes);
    }
  }

  /** Flink gives back the one split that was checkpointed, before it starts the reader. */
  @Override
  public void addSplits(List<Positions> restored) {
    restored.forEach(split -> positions = split.bySource());
  }

  @Override
  public void start() {
    String name = "log " + logged.plan().id() + "/" + logged.connectionName();
    thread = new Thread(new LogThread(logged, options, shards, scratch, handover, cursor()), name);
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public InputStatus pollNext(ReaderOutput<Parcel> output) throws IOException {
    if (applying != null) {
      continueSnapshot(applying, output);
      return InputStatus.MORE_AVAILABLE;
    }
    if (hasEnded) {
      return InputStatus.END_OF_INPUT;
    }
    Shipment shipment = handover.take();
    if (shipment == null) {
      return InputStatus.NOTHING_AVAILABLE;
    }
    hasEnded = options.boundedness() == Boundedness.BOUNDED;
    apply(shipment, output);
    return InputStatus.MORE_AVAILABLE;
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return applying != null || hasEnded
        ? CompletableFuture.completedFuture(null)
        : handover.available();
  }

  @Override
  public List<Positions> snapshotState(long checkpointId) {
    hasReportedInThisWindow = false;
    byCheckpoint.put(checkpointId, cursor());
    return List.of(new Positions(positions));
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {
    Optional.ofNullable(byCheckpoint.get(checkpointId)).ifPresent(handover::setCheckpointed);
    byCheckpoint.headMap(checkpointId, true).clear();
  }

  @Override
  public void notifyNoMoreSplits() {}

  /** The thread gets a moment to drop what it has made for a temporary slot. */
  @Override
  public void close() throws InterruptedException {
    if (thread != null) {
      thread.interrupt();
    }
    handover.discardAll();
    if (applying != null) {
      applying.discard();
    }
    if (thread != null) {
      thread.join(TIME_TO_TIDY.toMillis());
    }
  }

  private void apply(Shipment shipment, ReaderOutput<Parcel> output) throws IOException {
    if (shipment instanceof Shipment.Transactions transactions) {
      boolean hasChanges = !transactions.events().isEmpty();
      emitAll(transactions.events(), output);
      moveTo(transactions.position(), positions.stream().map(Position::schema).toList());
      // Without a report, the job would take the window for an idle one.
      if (hasChanges && !hasReportedInThisWindow) {
        report("", output);
      }
    } else if (shipment instanceof Shipment.Snapshot snapshot) {
      applying = snapshot;
      spoolsApplied = 0;
      positions = Collections.nCopies(sources.size(), Position.START);
      report("", output);
    } else if (shipment instanceof Shipment.Resumption resumption) {
      emitAll(resumption.events(), output);
      moveTo(cursor(), resumption.schemas());
      report("", output);
    } else if (shipment instanceof Shipment.Unreadable unreadable) {
      report(unreadable.reason(), output);
    }
  }

  private void continueSnapshot(Shipment.Snapshot snapshot, ReaderOutput<Parcel> output)
      throws IOException {
    Parcel page = snapshot.spools().get(spoolsApplied).take();
    if (page != null) {
      output.collect(page);
    } else if (++spoolsApplied == snapshot.spools().size()) {
      snapshot.discard();
      applying = null;
      moveTo(snapshot.position(), snapshot.schemas());
      report("", output);
    }
    if (!hasReportedInThisWindow) {
      report("", output);
    }
  }

  private static void emitAll(EventSpool events, ReaderOutput<Parcel> output) throws IOException {
    try (events) {
      for (Parcel page = events.take(); page != null; page = events.take()) {
        output.collect(page);
      }
    }
  }

  private void moveTo(String cursor, List<Schema> schemas) {
    positions = schemas.stream().map(schema -> new Position(cursor, 0, true, schema)).toList();
  }

  private void report(String unreadable, ReaderOutput<Parcel> output) {
    for (int table = 0; table < sources.size(); table++) {
      LogEvent report =
          new LogEvent.Report(positions.get(table).report(sources.get(table).index(), unreadable));
      output.collect(new Parcel(0, 1, LogEvent.FORMAT.pack(report)));
    }
    hasReportedInThisWindow = true;
  }

  private String cursor() {
    return positions.get(0).cursor();
  }
}
