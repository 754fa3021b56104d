package dev.composite.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.cli.output.Terminal;
import dev.composite.cli.process.StopSignal;
import dev.composite.spi.Connectors;
import dev.composite.testkit.Patience;
import dev.composite.testkit.SharedCluster;
import java.io.ByteArrayOutputStream;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** {@code composite run} on a thread of this process. */
final class BackgroundRun implements AutoCloseable {

  private final ByteArrayOutputStream output = new ByteArrayOutputStream();
  private final StopSignal stop = StopSignal.manual();
  private final CompletableFuture<Integer> status = new CompletableFuture<>();

  private boolean restartsAreExpected;

  BackgroundRun(List<String> arguments) {
    Terminal terminal = new Terminal(output, false, output, false);
    new Thread(
            () ->
                status.complete(
                    Main.execute(
                        new Main.ProcessContext(
                            terminal,
                            stop,
                            Clock.systemUTC(),
                            Connectors::installed,
                            SharedCluster.get()),
                        arguments.toArray(String[]::new))),
            "composite run")
        .start();
  }

  String output() {
    return output.toString(UTF_8);
  }

  <T> void await(Supplier<T> actual, T expected) {
    Patience.waitUntil("the job has caught up")
        .failFast(
            () ->
                assertThat(status.isDone() ? actual.get() : expected)
                    .as(this::output)
                    .isEqualTo(expected))
        .untilAsserted(() -> assertThat(actual.get()).as(this::output).isEqualTo(expected));
  }

  void awaitOutput(String text) throws InterruptedException {
    await(() -> output().contains(text), true);
  }

  /** For a test that takes the store away, which a job answers by restarting. */
  void expectRestarts() {
    restartsAreExpected = true;
  }

  boolean endsWithin(Duration time) {
    return status
        .thenApply(unused -> true)
        .completeOnTimeout(false, time.toMillis(), MILLISECONDS)
        .join();
  }

  /** Returns the exit status. */
  int stop() {
    stop.raise();
    return status.join();
  }

  /** No input may make the job restart. */
  @Override
  public void close() {
    assertThat(stop()).as(output()).isZero();
    assertThat(output()).doesNotContain("cannot resume");
    if (!restartsAreExpected) {
      assertThat(output()).doesNotContain("is restarting");
    }
  }
}
