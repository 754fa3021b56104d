package dev.composite.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.workspace.Workspace;
import dev.composite.flink.LocalCluster;
import dev.composite.host.build.Builds;
import dev.composite.host.failure.Refusal;
import dev.composite.host.local.EmbeddedFlink;
import dev.composite.host.local.Home;
import dev.composite.host.local.Stop;
import dev.composite.host.local.WorkspaceActivity;
import dev.composite.host.reply.RowExport;
import dev.composite.host.supervise.Supervisor;
import dev.composite.spi.Connectors;
import dev.composite.store.Store;
import dev.composite.store.activity.Activity;
import dev.composite.store.rows.PublishedRows;
import dev.composite.testkit.Patience;
import dev.composite.testkit.SharedCluster;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Clock;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** A workspace in a folder, and a host that works on it as a command would. */
public final class TestHost implements AutoCloseable {
  private final Path folder;
  private final Transcript transcript = new Transcript();
  private final Host host;

  /** Flink starts only if a job is run, so this is for tests that run none. */
  public TestHost(Path folder, String tenant, Clock clock) {
    this(folder, tenant, clock, null);
  }

  private TestHost(Path folder, String tenant, Clock clock, LocalCluster cluster) {
    this.folder = folder;
    Home home = new Home(folder, null, tenant, clock);
    CountDownLatch never = new CountDownLatch(1);
    host =
        new Host(
            home,
            Connectors.installed(),
            new EmbeddedFlink(home, 1, cluster),
            stopAt(never),
            transcript);
  }

  public static TestHost withoutJobs(Path folder) {
    return new TestHost(folder, "default", Clock.systemUTC());
  }

  public static TestHost withJobs(Path folder) {
    return withJobs(folder, "default");
  }

  public static TestHost withJobs(Path folder, String tenant) {
    return new TestHost(folder, tenant, Clock.systemUTC(), SharedCluster.get());
  }

  public Host host() {
    return host;
  }

  public Transcript transcript() {
    return transcript;
  }

  public void write(String name, String content) throws IOException {
    Files.move(
        Files.writeString(folder.resolve(".draft"), content),
        folder.resolve(name),
        StandardCopyOption.ATOMIC_MOVE);
  }

  public Workspace workspace() throws IOException {
    return Workspace.load(folder, Connectors.installed());
  }

  public Store openStore() {
    return Store.open(host.home().store());
  }

  public Builds.BuildResult build() throws Exception {
    try (Store store = openStore()) {
      return new Builds(host, store, workspace(), transcript).build();
    }
  }

  public Activity activity(String id) throws IOException {
    try (Store store = openStore()) {
      return new WorkspaceActivity(host.home(), store, workspace()).read(id);
    }
  }

  public String csv(String id) {
    StringWriter csv = new StringWriter();
    try (Store store = openStore()) {
      return PublishedRows.read(
          store,
          id,
          (columns, count, rows) -> {
            RowExport.writeCsv(columns, rows.map(PublishedRows.PublishedRow::values), true, csv);
            return csv.toString();
          });
    }
  }

  /** Runs the workspace's jobs on another thread, as {@code run} does. */
  public SupervisedRun run() {
    return new SupervisedRun(Supervisor::runUntilStopped);
  }

  /** As {@code serve} does, which outlasts its jobs. */
  public SupervisedRun serve() {
    return new SupervisedRun(Supervisor::runValidUntilStopped);
  }

  @Override
  public void close() throws IOException, ExecutionException {
    host.close();
  }

  private static Stop stopAt(CountDownLatch signal) {
    return time -> signal.await(time.toMillis(), TimeUnit.MILLISECONDS);
  }

  private interface SupervisorLoop {
    void run(Supervisor supervisor) throws Exception;
  }

  /** A supervisor at work. A refusal that ends it goes into the transcript. */
  public final class SupervisedRun implements AutoCloseable {
    private final CountDownLatch stop = new CountDownLatch(1);
    private final FutureTask<Boolean> work;

    private SupervisedRun(SupervisorLoop loop) {
      work = new FutureTask<>(() -> supervise(loop), true);
      new Thread(work, "supervisor").start();
    }

    public <T> void await(Callable<T> actual, T expected) {
      Patience.waitUntil("the job has caught up")
          .failFast(
              () ->
                  assertThat(work.isDone() ? actual.call() : expected)
                      .as(transcript::text)
                      .isEqualTo(expected))
          .untilAsserted(() -> assertThat(actual.call()).as(transcript::text).isEqualTo(expected));
    }

    public void awaitSaid(String text) {
      await(() -> transcript.text().contains(text), true);
    }

    @Override
    public void close() throws ExecutionException, InterruptedException {
      stop.countDown();
      work.get();
    }

    private void supervise(SupervisorLoop loop) {
      Host stoppable =
          new Host(host.home(), host.connectors(), host.flink(), stopAt(stop), transcript);
      try (Store store = openStore();
          Supervisor supervisor = new Supervisor(folder, workspace(), stoppable, store)) {
        loop.run(supervisor);
      } catch (Refusal ended) {
        transcript.say(ended.detail());
      } catch (Exception failure) {
        throw new AssertionError(failure);
      }
    }
  }
}
