package dev.composite.job.log;

import static java.util.Objects.requireNonNull;

import dev.composite.config.plan.Plan;
import dev.composite.operators.flow.Batch;
import dev.composite.operators.flow.SourceEvent;
import dev.composite.operators.runtime.Bundling;
import dev.composite.operators.runtime.Initializer;
import dev.composite.operators.runtime.Ports;
import java.util.HashMap;
import java.util.Map;

/**
 * Turns a log's changes into what each source holds under each key. It runs at parallelism 1, in
 * the reader's task, since a row may need what was kept under another key: the one that it had
 * before. An update may leave out a large value, and change the primary key as well.
 */
public final class LogRows implements Bundling<SourceEvent> {
  private static final long serialVersionUID = 1;

  private final Plan plan;
  private transient Ports<SourceEvent> ports;
  private transient Map<Integer, LoggedTable> tables;

  public LogRows(Plan plan) {
    this.plan = plan;
  }

  @Override
  @Initializer
  public void connect(Ports<SourceEvent> connected) {
    ports = connected;
    tables = new HashMap<>();
  }

  @Override
  public void process(Batch events) {
    LogEvent.FORMAT.forEach(events.records(), this::receive);
  }

  /** The sources' tables have all that there is to send again. */
  @Override
  public void resend() {}

  private void receive(LogEvent event) {
    if (event instanceof LogEvent.Edit edit) {
      table(edit.source()).change(edit.before(), edit.after());
    } else if (event instanceof LogEvent.Description description) {
      RowMemory memory = new RowMemory(ports.keyedState(), description.source());
      LoggedTable table = new LoggedTable(plan, description, memory, ports::emit);
      tables.put(description.source(), table);
      if (description.beginsSnapshot()) {
        table.beginSnapshot();
      } else {
        table.listCaution();
      }
    } else if (event instanceof LogEvent.EndOfSnapshot end) {
      table(end.source()).endSnapshot();
    } else if (event instanceof LogEvent.Truncation truncation) {
      table(truncation.source()).beginSnapshot();
      table(truncation.source()).endSnapshot();
    } else if (event instanceof LogEvent.LogReport report) {
      ports.emit(report.report());
    }
  }

  private LoggedTable table(int source) {
    return requireNonNull(tables.get(source));
  }
}
