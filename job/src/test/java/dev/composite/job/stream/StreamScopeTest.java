package dev.composite.job.stream;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StreamScopeTest {
  @TempDir private Path folder;

  @Test
  void aStreamThatAnEarlierReleaseHasUnpivotedWithItsTotalsIsReadAgain() throws Exception {
    StreamScope scope = scopeOf("unpivot: {keep: [sku], name: month, value: name}");

    assertThat(scope.mustReplay(0)).isTrue();
    assertThat(scope.mustReplay(scope.stateVersion())).isFalse();
  }

  @Test
  void soIsOneThatOnlyDeclaresItsDecimalMark() throws Exception {
    StreamScope scope = scopeOf("decimal: comma");

    assertThat(scope.mustReplay(0)).isTrue();
    assertThat(scope.mustReplay(scope.stateVersion())).isFalse();
    assertThat(scopeOf("rename: {title: name}").mustReplay(0)).isFalse();
  }

  @Test
  void oneWhoseRowsCouldComeUnderOtherKeysIsNot() throws Exception {
    assertThat(scopeOf("compute: {twice: s.sku * 2}").mustReplay(0)).isTrue();
    assertThat(scopeOf("compute: {sku: s.id * 2}").mustReplay(0)).isFalse();
  }

  @Test
  void aReadersLagIsReportedUnderTheLabels() {
    Map<String, Gauge<?>> gauges = new HashMap<>();
    UnregisteredMetricsGroup labelled =
        new UnregisteredMetricsGroup() {
          @Override
          public <T, G extends Gauge<T>> G gauge(String name, G gauge) {
            gauges.put(name, gauge);
            return gauge;
          }
        };
    SourceReaderContext plain =
        (SourceReaderContext)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {SourceReaderContext.class},
                (self, method, arguments) ->
                    UnregisteredMetricsGroup.createSourceReaderMetricGroup());

    SourceReaderContext context = PendingRecords.copiedTo(labelled, plain);
    assertThat(gauges.get("pendingRecords").getValue()).isEqualTo(0L);
    context.metricGroup().setPendingRecordsGauge(() -> 7L);
    assertThat(gauges.get("pendingRecords").getValue()).isEqualTo(7L);
  }

  private StreamScope scopeOf(String properties) throws Exception {
    try (StreamHarness topic = new StreamHarness(folder, "read: changes, " + properties)) {
      return new StreamScope("t", topic.source, Boundedness.BOUNDED, StreamHarness.CLOCK);
    }
  }
}
