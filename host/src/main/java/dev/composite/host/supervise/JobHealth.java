package dev.composite.host.supervise;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.Target;
import dev.composite.host.local.LocalJobs;
import dev.composite.job.failure.Retries;
import dev.composite.job.notify.Notices;
import dev.composite.spi.NoticeTarget;
import dev.composite.store.activity.Activity;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells {@code activity} and {@code notify} when a job begins to fail, and when it has caught up
 * again. It needs neither the store nor free space on the disk.
 */
final class JobHealth implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(JobHealth.class);
  private static final Duration TIME_FOR_LAST_ALARMS = Duration.ofSeconds(5);

  private final String id;
  private final LocalJobs jobs;
  private final Clock clock;

  /** One for each receiver, so that each has its alarms in order and none waits for another. */
  private final Map<String, ExecutorService> senders = new HashMap<>();

  private boolean isFailing;

  /** If the last process left the job failing, this one tells when that has ended. */
  JobHealth(String id, LocalJobs jobs, Clock clock) throws IOException {
    this.clock = clock;
    this.id = id;
    this.jobs = jobs;
    isFailing = jobs.lastFailure(id).isPresent();
    record("");
  }

  boolean isFailing() {
    return isFailing;
  }

  /** The activity is the last that is known, without this failure. */
  void fail(Plan plan, Activity activity, String reason) {
    record(reason);
    if (!isFailing) {
      alarm(plan, activity, activity.withFailingJob(reason));
    }
    isFailing = true;
  }

  void recover(Plan plan, Activity activity) {
    record("");
    alarm(plan, activity.withFailingJob(""), activity);
    isFailing = false;
  }

  @Override
  public void close() {
    senders.values().forEach(ExecutorService::shutdown);
    try {
      for (ExecutorService sender : senders.values()) {
        if (!sender.awaitTermination(TIME_FOR_LAST_ALARMS.toMillis(), TimeUnit.MILLISECONDS)) {
          LOG.warn("{}: a notice of the job's failure was not taken", id);
        }
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    } finally {
      senders.values().forEach(ExecutorService::shutdownNow);
    }
  }

  private void record(String reason) {
    try {
      jobs.recordFailure(id, reason);
    } catch (IOException unwritable) {
      LOG.warn("{}: the state of its job cannot be recorded", id, unwritable);
    }
  }

  private void alarm(Plan plan, Activity before, Activity after) {
    for (Target target : plan.targets()) {
      if (target instanceof NoticeTarget receiver) {
        ExecutorService sender =
            senders.computeIfAbsent(target.label(), label -> Executors.newSingleThreadExecutor());
        for (Runnable alarm : new Notices(id, receiver, clock).alarms(before, after)) {
          sender.execute(() -> Retries.untilDone(alarm));
        }
      }
    }
  }
}
