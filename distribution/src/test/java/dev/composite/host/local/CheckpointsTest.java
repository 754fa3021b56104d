package dev.composite.host.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.plan.Plan;
import dev.composite.config.workspace.Workspace;
import dev.composite.spi.Connectors;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.state.BackendBuildingException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;

class CheckpointsTest {
  private static final String FILE = "file: s.csv";
  private static final String TOPIC = "connection: bus, topic: s";

  @TempDir private Path folder;
  private Checkpoints checkpoints;
  private Path metadata;

  @BeforeEach
  void open() throws IOException {
    checkpoints = new Checkpoints(folder.resolve("t"), Clock.systemUTC());
    metadata =
        Files.createDirectories(checkpoints.folderOf("old").resolve("chk-7")).resolve("_metadata");
  }

  @Test
  void aRebuildSetsATopicsRowsAsideEvenIfTheNewPlanHasNoTopic() throws IOException {
    checkpoint("t/topic/s");

    Path aside = checkpoints.clear(plan(FILE)).orElseThrow();
    assertThat(aside.resolve(folder.resolve("t").relativize(metadata))).isNotEmptyFile();
    assertThat(checkpoints.clear(plan(TOPIC))).isEmpty();
    assertThat(aside).exists();

    checkpoints.deleteAll();
    assertThat(aside).doesNotExist();
  }

  @Test
  void aRebuildDeletesWhatCanBeReadAgain() throws IOException {
    checkpoint("t/source/topic");

    assertThat(checkpoints.clear(plan(TOPIC))).isEmpty();
    assertThat(metadata).doesNotExist();
  }

  @Test
  void whereTheMetadataIsGoneThePlanTellsOfATopic() throws IOException {
    assertThat(checkpoints.clear(plan(TOPIC))).isPresent();
  }

  @Test
  void anotherPlansCheckpointIsNotTakenBackAndIsSetAsideAgain() throws IOException {
    checkpoint("t/monitor/another");
    Files.move(checkpoints.setAside(), folder.resolve("t"));

    assertThat(checkpoints.takeBack(plan(FILE))).isEmpty();
    assertThat(checkpoints.clear(plan(FILE))).isPresent();
  }

  @Test
  void onlyWrongOrMissingBytesAreDamage() throws IOException {
    Path present = Files.createFile(metadata);
    assertThat(
            List.of(
                restoring(new EOFException()),
                restoring(new FileNotFoundException(present + ".sst (No such file or directory)")),
                restoring(rocksDb(Status.Code.Corruption))))
        .allMatch(checkpoints::isDamaged);
    assertThat(
            List.of(
                new EOFException("A database has hung up"),
                restoring(new OutOfMemoryError()),
                restoring(new IOException("No space left on device")),
                restoring(new IOException("This state was written by a newer version")),
                restoring(new FileNotFoundException(present + " (Too many open files)")),
                restoring(rocksDb(Status.Code.IOError))))
        .noneMatch(checkpoints::isDamaged);
  }

  private static Throwable restoring(Throwable cause) {
    return new BackendBuildingException("Cannot restore", cause);
  }

  private static Throwable rocksDb(Status.Code code) {
    return new RocksDBException(new Status(code, Status.SubCode.None, ""));
  }

  private void checkpoint(String uid) throws IOException {
    OperatorState operator = new OperatorState("name", uid, new OperatorID(), 1, 120);
    try (OutputStream output = Files.newOutputStream(metadata)) {
      org.apache.flink.runtime.checkpoint.Checkpoints.storeCheckpointMetadata(
          new CheckpointMetadata(7, List.of(operator), List.of()), output);
    }
  }

  private Plan plan(String origin) throws IOException {
    Files.writeString(folder.resolve("connections.yaml"), "bus: {kafka: '127.0.0.1:1'}");
    Files.writeString(
        folder.resolve("t.yaml"), "id: t\nsources: [{alias: s, " + origin + "}]\ncolumns: all\n");
    return Workspace.load(folder, Connectors.installed()).files().get(0).plan();
  }
}
