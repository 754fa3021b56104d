package dev.composite.cli;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.testkit.Patience;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** {@code composite run}, whether on a thread of this process or in a process of its own. */
record WatchedRun(Supplier<String> printed, Ending ending) {
  interface Ending {
    boolean comesWithin(Duration time) throws InterruptedException;
  }

  static WatchedRun of(BackgroundRun run) {
    return new WatchedRun(run::output, run::endsWithin);
  }

  static WatchedRun of(Shell shell, Process process) {
    return new WatchedRun(shell::output, time -> process.waitFor(time.toMillis(), MILLISECONDS));
  }

  String output() {
    return printed.get();
  }

  void mustOutlast(Duration time) throws InterruptedException {
    if (ending.comesWithin(time)) {
      throw new IllegalStateException("The job has ended:\n" + output());
    }
  }

  void await(String what, BooleanSupplier condition) {
    Patience.waitUntil(what)
        .untilAsserted(
            () -> {
              mustOutlast(Duration.ZERO);
              assertThat(condition.getAsBoolean()).as(this::output).isTrue();
            });
  }
}
