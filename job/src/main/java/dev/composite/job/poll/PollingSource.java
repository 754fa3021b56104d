package dev.composite.job.poll;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.operators.flow.SourceEvent;
import java.util.List;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;

/**
 * One Flink source for all of a composite's sources but its streams and logs. It must run at
 * parallelism 1.
 */
public final class PollingSource extends SingleReaderSource<SourceEvent> {
  private static final long serialVersionUID = 1;

  private final Plan plan;
  private final ReadOptions options;

  public PollingSource(Plan plan, ReadOptions options) {
    this.plan = plan;
    this.options = options;
  }

  public static List<SourcePlan> sourcesOf(Plan plan) {
    return plan.sources().stream()
        .filter(source -> !source.origin().isStream() && !source.origin().isLog())
        .toList();
  }

  @Override
  public Boundedness getBoundedness() {
    return options.boundedness();
  }

  @Override
  public SourceReader<SourceEvent, Positions> createReader(SourceReaderContext context) {
    return new PollingReader(plan, options, context);
  }
}
