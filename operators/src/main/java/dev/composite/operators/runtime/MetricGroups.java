package dev.composite.operators.runtime;

import org.apache.flink.metrics.MetricGroup;

/**
 * The labels of the product's metrics. Dashboards and alerts rely on them, and on the metrics'
 * names.
 */
public final class MetricGroups {
  public static final String PENDING_RECORDS = "pendingRecords";

  private MetricGroups() {}

  public static MetricGroup table(MetricGroup operator, String id) {
    return operator.addGroup("composite", id);
  }

  public static MetricGroup source(MetricGroup operator, String id, String alias) {
    return table(operator, id).addGroup("source", alias);
  }

  public static MetricGroup target(MetricGroup operator, String id, String label) {
    return table(operator, id).addGroup("target", label);
  }
}
