package dev.composite.job.poll;

import dev.composite.job.fetch.Position;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.config.plan.Plan;
import dev.composite.config.value.Keys;
import dev.composite.config.value.Schema;
import dev.composite.config.value.Value;
import dev.composite.config.workspace.Workspace;
import dev.composite.operators.flow.SourceContent;
import dev.composite.operators.flow.SourceEvent;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.Connectors;
import dev.composite.store.JobScope;
import dev.composite.store.Store;
import dev.composite.store.StoreAddress;
import dev.composite.store.sources.KeptRecord;
import dev.composite.store.sources.KeptRecords;
import dev.composite.store.sources.KeptRecordsWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.flink.metrics.SimpleCounter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A source of files, for tests of what they come to once their records are shaped. */
abstract class PolledFiles {
  @TempDir Path folder;

  private int writes;
  private Plan plan;
  Poller.Read read;

  /** What a job would have after all the polls so far, by key. */
  final Map<String, String> held = new TreeMap<>();

  void define(String properties, String summed) throws IOException {
    plan = Polls.define(folder, """
            sources: [{alias: s, file: '**/*.txt'%s}]
            key: [one]
            columns: [{name: one, formula: '1'}, {name: total, rollup: sum, from: s.%s}]
            """
                .formatted(properties, summed));
  }

  /** The summed field of each row that a poll gives. */
  String poll(String files, Position position) throws Exception {
    write(files);
    try (Poller poller = openPoller()) {
      return poll(poller, position);
    }
  }

  void write(String files) throws IOException {
    int number = 0;
    for (String content : files.split(" / ", -1)) {
      Path file = Files.writeString(folder.resolve(number++ + ".txt"), content.replace('~', '\n'));
      Files.setLastModifiedTime(file, FileTime.from(Instant.EPOCH.plusSeconds(writes++)));
    }
  }

  Poller openPoller() {
    return Polls.open(plan, folder, Clock.systemUTC());
  }

  String poll(Poller poller, Position position) throws Exception {
    List<String> cells = new ArrayList<>();
    PollOutput output =
        (key, content) -> {
          List<Value> values = SourceContent.unpack(content).values();
          if (values != null) {
            String cell = values.get(0) instanceof Value.Failure ? "?" : values.get(0).text();
            cells.add(cell);
            held.put(key, cell);
          }
        };
    read = poller.poll(position, output).orElse(null);
    return String.join("~", cells);
  }
}
