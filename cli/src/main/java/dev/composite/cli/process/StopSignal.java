package dev.composite.cli.process;

import dev.composite.host.local.Stop;
import dev.composite.spi.watchdog.Watchdog;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jline.utils.Signals;

/** The request to stop. A shutdown hook would not do: Flink's own hooks would race with it. */
public final class StopSignal implements Stop {
  private final List<String> signals;
  private final CountDownLatch raised = new CountDownLatch(1);

  private StopSignal(List<String> signals) {
    this.signals = signals;
  }

  public static StopSignal ofProcess() {
    return new StopSignal(List.of("INT", "TERM"));
  }

  /** One that only {@link #raise} raises. */
  public static StopSignal manual() {
    return new StopSignal(List.of());
  }

  /** From now on, the first Ctrl-C asks to stop, and a second ends the process at once. */
  public void listen() {
    signals.forEach(name -> Signals.register(name, this::onSignal));
  }

  private void onSignal() {
    if (raised.getCount() == 0) {
      Runtime.getRuntime().halt(ExitStatus.INTERRUPTED);
    }
    Watchdog.hurry();
    raise();
  }

  public void raise() {
    raised.countDown();
  }

  public void await() throws InterruptedException {
    raised.await();
  }

  @Override
  public boolean await(Duration time) throws InterruptedException {
    return raised.await(time.toMillis(), TimeUnit.MILLISECONDS);
  }
}
