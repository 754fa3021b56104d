package dev.composite.job.deliver;

import static java.util.Objects.requireNonNull;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.Target;
import dev.composite.flink.OneInputOperator;
import dev.composite.job.poll.ReadOptions;
import dev.composite.job.publish.Fencing;
import dev.composite.operators.runtime.Initializer;
import dev.composite.operators.runtime.MetricGroups;
import dev.composite.spi.Shards;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one target level with the store, and passes each window's version on. It has no state: how
 * far the target has got is in the store, so a restore from any checkpoint goes on from there.
 *
 * <p>In a running job the work is done on a thread beside the task, which a window only wakes. So a
 * target that is down or slow holds back no checkpoint, and with that no window and no stop.
 */
public final class Delivery extends OneInputOperator<Long, Long> {
  private static final long serialVersionUID = 1;

  /** A thread that takes longer to stop commits nothing more, as its fence is closed. */
  private static final Duration TIME_TO_STOP = Duration.ofSeconds(5);

  private final Plan plan;
  private final Target target;
  private final ReadOptions options;
  private final String runId;
  private final int parallelism;
  private transient Semaphore news;
  private transient @Nullable Deliverer deliverer;
  private transient @Nullable Thread thread;
  private transient volatile boolean closing;

  public Delivery(Plan plan, Target target, ReadOptions options, String runId, int parallelism) {
    this.plan = plan;
    this.target = target;
    this.options = options;
    this.runId = runId;
    this.parallelism = parallelism;
  }

  /** Connects at once, so that a wrong password shows before a long load has ended. */
  @Initializer
  @Override
  public void open() throws Exception {
    super.open();
    news = new Semaphore(0);
    boolean isBuild = options.boundedness() == Boundedness.BOUNDED;
    Shards shards = new Shards(parallelism);
    Fencing.stopIfFenced(
        () -> deliverer = new Deliverer(plan, target, runId, options::openStore, shards, !isBuild));
    Deliverer opened = requireNonNull(deliverer);
    MetricGroup metrics = MetricGroups.target(getMetricGroup(), plan.id(), target.label());
    metrics.gauge("unreachable", () -> opened.isBroken() ? 1 : 0);
    metrics.gauge("lagSeconds", () -> opened.lag().toSeconds());
    if (isBuild) {
      Fencing.stopIfFenced(opened::attempt);
    } else {
      thread = new Thread(() -> follow(opened), "deliver " + plan.id() + " to " + target.label());
      thread.setDaemon(true);
      thread.start();
    }
  }

  @Override
  protected void process(Long version) {
    requireNonNull(deliverer).expect(version);
    if (thread == null) {
      Fencing.stopIfFenced(requireNonNull(deliverer)::attempt);
    } else {
      news.release();
    }
    emit(version);
  }

  @Override
  public void close() throws Exception {
    super.close();
    closing = true;
    if (thread != null) {
      thread.interrupt();
      thread.join(TIME_TO_STOP.toMillis());
    } else if (deliverer != null) {
      deliverer.close();
    }
  }

  private void follow(Deliverer own) {
    try (own) {
      while (!closing) {
        news.drainPermits();
        Fencing.stopIfFenced(own::attempt);
        boolean unused = news.tryAcquire(own.patience().toMillis(), TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException | RuntimeException | Error failure) {
      if (!closing) {
        operatorContext().failTask(failure);
      }
    }
  }
}
