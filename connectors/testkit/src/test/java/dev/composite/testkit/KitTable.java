package dev.composite.testkit;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.table.ActivityCode;
import dev.composite.config.value.Keys;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.config.workspace.Workspace;
import dev.composite.flink.RunningJob;
import dev.composite.host.Host;
import dev.composite.host.Transcript;
import dev.composite.host.local.EmbeddedFlink;
import dev.composite.host.local.Home;
import dev.composite.host.supervise.JobStarter;
import dev.composite.job.poll.ReadOptions;
import dev.composite.spi.Connectors;
import dev.composite.store.Store;
import dev.composite.store.activity.Activity;
import dev.composite.store.activity.ActivityReader;
import dev.composite.store.reviews.Review;
import dev.composite.store.reviews.Reviews;
import dev.composite.store.rows.PublishedRows;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One composite in a folder of its own, built and run as the command would. */
public final class KitTable implements AutoCloseable {
  private static final String ID = "kit";
  private static final Connectors CONNECTORS = Connectors.installed();

  private final Path folder;
  private final Home home;
  private final Store store;
  private RunningJob running;

  public KitTable(Path folder) {
    this.folder = folder;
    home = new Home(folder, null, "default", Clock.systemUTC());
    store = Store.open(home.store());
  }

  public void define(String connections, String source, String bound) throws IOException {
    Files.writeString(folder.resolve(Workspace.CONNECTIONS), connections);
    Files.writeString(
        folder.resolve("kit.yaml"),
        """
        id: kit
        window: 100ms
        sources: [{alias: s, key: [id], %s}]
        key: [id]
        columns: [{name: id, from: s.id, type: text}, {name: name, from: s.name, type: text}]
        bound: [%s]
        """
            .formatted(source, bound));
  }

  /** Any definition, but for its id. */
  public void define(String connections, String definition) throws IOException {
    Files.writeString(folder.resolve(Workspace.CONNECTIONS), connections);
    Files.writeString(folder.resolve("kit.yaml"), "id: kit\n" + definition);
  }

  /** Each row's values as a JSON array that keeps their types. */
  public List<String> typedRows() {
    return PublishedRows.read(
        store, ID, (columns, count, rows) -> rows.map(row -> Keys.of(row.values())).toList());
  }

  /** What the errors say, with their samples. */
  public String complaints() {
    return activity().errors().stream()
        .map(error -> error.message() + " " + error.samples())
        .collect(joining("\n"));
  }

  /** It has no problem, not even a warning. */
  public DefinitionFile definition() throws IOException {
    Workspace workspace = Workspace.load(folder.resolve("kit.yaml"), CONNECTORS);
    assertThat(workspace.connectionProblems()).isEmpty();
    assertThat(workspace.selected().get(0).problems().inLineOrder()).isEmpty();
    return workspace.selected().get(0);
  }

  /** Returns the codes of the errors. */
  public List<ActivityCode> build() throws Exception {
    return build(ReadOptions.Reread.CURRENT);
  }

  public List<ActivityCode> build(ReadOptions.Reread freshness) throws Exception {
    RunningJob build = starter(1).build(definition(), freshness);
    assertThat(build.awaitEnd(Patience.LONGEST)).as("the build ends").isTrue();
    assertThat(build.failure()).isEmpty();
    return errors();
  }

  /** Builds another composite, which this one may then read. */
  public void buildUpstream(String id, String definition) throws Exception {
    Path file = Files.writeString(folder.resolve(id + ".yaml"), "id: " + id + "\n" + definition);
    RunningJob build =
        starter(1)
            .build(Workspace.load(file, CONNECTORS).selected().get(0), ReadOptions.Reread.CURRENT);
    assertThat(build.awaitEnd(Patience.LONGEST)).as("the build ends").isTrue();
  }

  void run() throws Exception {
    running = starter(2).follow(definition()).job();
  }

  /** Each subtask adds to what a start costs, so only running jobs have two. */
  private JobStarter starter(int parallelism) {
    EmbeddedFlink flink = new EmbeddedFlink(home, parallelism, SharedCluster.get());
    return new JobStarter(
        new Host(home, CONNECTORS, flink, time -> false, new Transcript()), store);
  }

  <T> void await(Callable<T> actual, T expected) {
    Patience.waitUntil("the job has caught up")
        .failFast(() -> assertThat(running.failure()).isEmpty())
        .untilAsserted(() -> assertThat(actual.call()).as("%s", errors()).isEqualTo(expected));
  }

  /** Each row's name, by its id. */
  public Map<String, String> rows() {
    return PublishedRows.read(
        store,
        ID,
        (columns, count, rows) ->
            rows.collect(
                Collectors.toMap(
                    row -> row.values().get(0).text(), row -> row.values().get(1).text())));
  }

  public Activity activity() {
    return new ActivityReader(store).read(ID);
  }

  List<ActivityCode> errors() {
    return activity().errors().stream().map(error -> error.topic().code()).toList();
  }

  public void approve() {
    new Reviews(store).decide(ID, OptionalLong.empty(), Review.Ruling.APPROVED, "kit", "");
  }

  void loseTheStore() {
    store.catalog().delete(ID);
  }

  /** All that the product has written, byte for byte. */
  String stored() throws IOException {
    StringBuilder all = new StringBuilder();
    try (Stream<Path> files = Files.walk(folder.resolve(".composite"))) {
      for (Path file :
          files
              .filter(Files::isRegularFile)
              .filter(path -> !path.toString().endsWith("-shm"))
              .toList()) {
        all.append(new String(Files.readAllBytes(file), StandardCharsets.ISO_8859_1));
      }
    }
    return all.toString();
  }

  @Override
  public void close() throws ExecutionException {
    try (store) {
      if (running != null) {
        running.stop();
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
