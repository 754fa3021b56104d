package dev.composite.host;

import dev.composite.flink.RunningJob;
import dev.composite.host.failure.Refusal;
import dev.composite.host.local.EmbeddedFlink;
import dev.composite.host.local.Home;
import dev.composite.host.local.Stop;
import dev.composite.spi.Connectors;
import dev.composite.store.Store;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.lang3.function.FailableFunction;

/** One process's means of working on a workspace. Flink starts only if a job is run. */
public record Host(
    Home home, Connectors connectors, EmbeddedFlink flink, Stop stop, Reporter reporter)
    implements AutoCloseable {
  private static final Duration GLANCE = Duration.ofMillis(100);

  public Clock clock() {
    return home.store().clock();
  }

  /** The caller closes it. */
  public Store openStore() {
    return Store.open(home.store());
  }

  /** Waits a moment, before another look at what is waited for. Refuses if it is time to stop. */
  public void pause(String ifStopped) throws InterruptedException {
    if (stop.await(GLANCE)) {
      throw Refusal.stopped(ifStopped);
    }
  }

  /** Waits for a job that ends by itself. If it does not end well, one of the messages says so. */
  public void await(RunningJob job, Runnable meanwhile, String ifStopped, String ifFailed)
      throws InterruptedException, ExecutionException {
    while (!job.awaitEnd(GLANCE)) {
      meanwhile.run();
      if (stop.await(Duration.ZERO)) {
        job.stop();
        throw Refusal.stopped(ifStopped);
      }
    }
    Optional<Throwable> failure = job.failure();
    if (failure.isPresent()) {
      throw Refusal.failed(ifFailed + " " + reporter.explain(failure.get()));
    }
  }

  /**
   * The task is asked to stop when its caller is interrupted. The interrupt itself never reaches
   * it, as that could leave the cluster, which all jobs share, half started.
   */
  public <T> T cancellably(FailableFunction<Host, T, Exception> task) throws Exception {
    AtomicBoolean cancelled = new AtomicBoolean();
    Host cancellable =
        new Host(home, connectors, flink, time -> cancelled.get() || stop.await(time), reporter);
    FutureTask<T> result = new FutureTask<>(() -> task.apply(cancellable));
    Thread worker = new Thread(result, "cancellable");
    worker.start();
    try {
      return result.get();
    } catch (ExecutionException failed) {
      throw failed.getCause() instanceof Exception cause ? cause : failed;
    } catch (InterruptedException interrupted) {
      cancelled.set(true);
      worker.join();
      throw interrupted;
    }
  }

  @Override
  public void close() throws IOException, ExecutionException {
    flink.close();
  }
}
