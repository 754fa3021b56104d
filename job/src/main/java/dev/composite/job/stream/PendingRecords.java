package dev.composite.job.stream;

import static java.util.Objects.requireNonNull;

import dev.composite.operators.runtime.MetricGroups;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.SourceReaderMetricGroup;

/**
 * Reports a reader's lag a second time, under other labels. Flink's public API can neither read a
 * gauge back nor forward a metric group, so proxies see the reader set it.
 */
final class PendingRecords {
  private PendingRecords() {}

  static SourceReaderContext copiedTo(MetricGroup labelled, SourceReaderContext context) {
    AtomicReference<Gauge<?>> lag = new AtomicReference<>(() -> 0L);
    labelled.gauge(MetricGroups.PENDING_RECORDS, () -> requireNonNull(lag.get()).getValue());
    SourceReaderMetricGroup metrics =
        proxy(
            SourceReaderMetricGroup.class,
            (self, method, arguments) -> {
              if (method.getName().equals("setPendingRecordsGauge")) {
                lag.set((Gauge<?>) arguments[0]);
              }
              return forward(context.metricGroup(), method, arguments);
            });
    return proxy(
        SourceReaderContext.class,
        (self, method, arguments) ->
            method.getName().equals("metricGroup") ? metrics : forward(context, method, arguments));
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private static Object forward(Object target, Method method, Object[] arguments) throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException thrown) {
      throw thrown.getTargetException();
    }
  }
}
