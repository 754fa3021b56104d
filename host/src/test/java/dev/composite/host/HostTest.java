package dev.composite.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.host.failure.Refusal;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.lang3.function.FailableFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostTest {
  @TempDir private Path folder;

  @Test
  void anInterruptAsksATaskToStopAndNeverReachesIt() {
    Host host = TestHost.withoutJobs(folder).host();
    Thread caller = Thread.currentThread();
    AtomicReference<Exception> ended = new AtomicReference<>();
    FailableFunction<Host, Boolean, Exception> endless =
        own -> {
          caller.interrupt();
          try {
            while (true) {
              own.pause("Stopped.");
            }
          } catch (Refusal | InterruptedException end) {
            ended.set(end);
            return true;
          }
        };

    assertThatThrownBy(() -> host.cancellably(endless)).isInstanceOf(InterruptedException.class);
    assertThat(ended.get()).isInstanceOf(Refusal.class).hasMessage("Stopped.");
  }
}
