package dev.composite.connectors.kafka;

import dev.composite.config.connection.ConnectionException;
import dev.composite.job.failure.Redaction;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks at a topic now and then, on a thread of its own. It runs beside a reader, so that the
 * JobManager needs no login.
 */
final class Surveyor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Surveyor.class);

  private final TopicOrigin origin;
  private final ScheduledExecutorService worker =
      Executors.newSingleThreadScheduledExecutor(new ExecutorThreadFactory("topic-survey"));

  /** Used by the worker, and closed by the reader's thread. */
  private @Nullable Broker broker;

  Surveyor(TopicOrigin origin) {
    this.origin = origin;
  }

  void start(Consumer<Survey> listener) {
    Future<?> unused =
        worker.scheduleWithFixedDelay(
            () -> {
              Survey survey = survey();
              if (!worker.isShutdown()) {
                listener.accept(survey);
              }
            },
            0,
            origin.reading().every().toMillis(),
            TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    worker.shutdownNow();
    disconnect();
  }

  private Survey survey() {
    try {
      return Survey.of(connected());
    } catch (ConnectionException unreachable) {
      disconnect(); // The next look resolves the secrets anew.
      return Survey.failed(new Redaction(origin.connection()).of(unreachable));
    } catch (RuntimeException failure) {
      disconnect();
      if (!worker.isShutdown()) {
        LOG.error("The topic {} could not be looked at", origin.location(), failure);
      }
      return Survey.failed(
          "The topic "
              + origin.location()
              + " could not be looked at. The task manager's log says why.");
    }
  }

  private synchronized Broker connected() {
    if (worker.isShutdown()) {
      throw new CancellationException("The job is stopping");
    }
    if (broker == null) {
      broker = new Broker(origin.connection(), origin.topic());
    }
    return broker;
  }

  private synchronized void disconnect() {
    if (broker != null) {
      broker.close();
      broker = null;
    }
  }
}
