package dev.composite.job.log;

import dev.composite.config.value.Value;
import dev.composite.job.fetch.FetchEvent;
import dev.composite.job.fetch.Spool;
import dev.composite.operators.flow.Batch;
import dev.composite.spi.TransactionLog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.core.io.InputStatus;
import org.jspecify.annotations.Nullable;

/** A log's events, which enter the dataflow by pages. A table's number is its place in the list. */
final class SpooledLogEvents
    implements TransactionLog.ChangeListener, FetchEvent.SpooledChanges<Batch> {
  private final List<Integer> sources;
  private final Spool spool;

  SpooledLogEvents(List<Integer> sources, Path folder) {
    this.sources = sources;
    spool = new Spool(folder);
  }

  @Override
  public void change(int table, @Nullable List<Value> before, @Nullable List<Value> after) {
    add(new LogEvent.Edit(sources.get(table), before, after));
  }

  @Override
  public void truncate(int table) {
    add(new LogEvent.Truncation(sources.get(table)));
  }

  void add(LogEvent event) {
    spool.add(record -> LogEvent.FORMAT.write(event, record));
  }

  boolean isEmpty() {
    return spool.size() == 0;
  }

  boolean isNearlyFull() {
    return spool.isNearlyFull();
  }

  /** A log's sources load together, so any stands for all. */
  @Override
  public int source() {
    return sources.get(0);
  }

  @Override
  public InputStatus emit(Consumer<Batch> output) throws IOException {
    Batch page = spool.takePage();
    if (page == null) {
      return InputStatus.END_OF_INPUT;
    }
    output.accept(page);
    return InputStatus.MORE_AVAILABLE;
  }

  @Override
  public void close() {
    spool.close();
  }
}
