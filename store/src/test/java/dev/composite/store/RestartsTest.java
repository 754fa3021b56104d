package dev.composite.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Status;
import org.junit.jupiter.api.Test;

/** What the store alone says of a job that restarts, as it must for one on a cluster. */
class RestartsTest extends PublishingJob {
  @Test
  void aSecondRestartFailsTheTableUntilItsJobHasCaughtUp() {
    JobScope job = new JobScope(store, "t", "first");
    commit(1);
    job.noteRestart();
    assertThat(activity().loading()).isTrue();
    assertThat(activity().errors()).isEmpty();

    job.noteRestart();
    assertThat(activity().status()).isEqualTo(Status.FAILED);
    assertThat(activity().errors())
        .extracting(error -> error.topic().code())
        .containsExactly(ActivityCode.JOB_FAILING);

    put("k", "{\"x\":1}");
    commit(2);
    assertThat(activity().isCurrent()).isTrue();
    job.noteRestart();
    assertThat(activity().errors()).isEmpty();
  }
}
