package dev.composite.connectors.kafka;

import dev.composite.config.connection.ConnectionException;
import dev.composite.spi.flink.StreamContext;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks for a topic's metadata now and then, on a thread of its own. It runs beside a reader, so
 * that the JobManager needs no login.
 */
final class MetadataPoller implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(MetadataPoller.class);

  private final TopicOrigin origin;
  private final StreamContext job;
  private final ScheduledExecutorService worker =
      Executors.newSingleThreadScheduledExecutor(
          task -> {
            Thread thread = new Thread(task, "topic-metadata");
            thread.setDaemon(true);
            return thread;
          });

  /** Used by the worker, and closed by the reader's thread. */
  private @Nullable Broker broker;

  MetadataPoller(TopicOrigin origin, StreamContext job) {
    this.origin = origin;
    this.job = job;
  }

  void start(Consumer<TopicMetadata> listener) {
    Future<?> unused =
        worker.scheduleWithFixedDelay(
            () -> {
              TopicMetadata metadata = poll();
              if (!worker.isShutdown()) {
                listener.accept(metadata);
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

  private TopicMetadata poll() {
    try {
      return TopicMetadata.of(connected(), job.clock().millis());
    } catch (ConnectionException unreachable) {
      disconnect(); // The next poll resolves the secrets anew.
      return TopicMetadata.failed(job.redacted(unreachable));
    } catch (RuntimeException failure) {
      disconnect();
      if (!worker.isShutdown()) {
        LOG.error("The topic {} could not be looked at", origin.location(), failure);
      }
      return TopicMetadata.failed(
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
      broker = origin.newBroker();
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
