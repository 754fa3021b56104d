package dev.composite.flink;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.common.JobID;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.runtime.metrics.MetricNames;

/** Lets this process read some of its own jobs' metrics as they move. */
final class ProgressReporter implements MetricReporter {
  private record MetricName(String job, String metric) {}

  private static final Set<String> WATCHED =
      Set.of(ReadProgress.READ, ReadProgress.APPLIED, MetricNames.NUM_RESTARTS);

  /** Of all the clusters of this process, since no two jobs have one id. */
  private static final Map<MetricName, Metric> METRICS = new ConcurrentHashMap<>();

  static long count(JobID job, String name) {
    Metric metric = METRICS.get(new MetricName(job.toString(), name));
    if (metric instanceof Gauge<?> gauge) {
      return ((Number) gauge.getValue()).longValue();
    }
    return metric instanceof Counter counter ? counter.getCount() : 0;
  }

  @Override
  public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
    String job = WATCHED.contains(name) ? group.getAllVariables().get("<job_id>") : null;
    if (job != null) {
      METRICS.put(new MetricName(job, name), metric);
    }
  }

  @Override
  public void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {
    if (WATCHED.contains(name)) {
      METRICS.values().remove(metric);
    }
  }

  @Override
  public void open(MetricConfig config) {}

  @Override
  public void close() {}
}
