package dev.composite.connectors.kafka;

import dev.composite.config.connection.ConnectionException;
import dev.composite.config.workspace.Workspace;
import dev.composite.spi.Connectors;
import dev.composite.spi.flink.StreamContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.SourceReaderContext;

/** A job whose state has version 8, and which has anything older than 5 read again. */
record FakeJob(Boundedness boundedness) implements StreamContext {
  static final FakeJob BUILDING = new FakeJob(Boundedness.BOUNDED);
  static final FakeJob RUNNING = new FakeJob(Boundedness.CONTINUOUS_UNBOUNDED);

  /** The topic {@code stock}, on a connection that no test opens. */
  static TopicOrigin topicIn(Path folder) throws IOException {
    Files.writeString(folder.resolve("connections.yaml"), "bus: {kafka: '127.0.0.1:9092'}\n");
    Files.writeString(
        folder.resolve("t.yaml"),
        "{id: t, sources: [{alias: s, connection: bus, topic: stock}], columns: all}\n");
    return (TopicOrigin)
        Workspace.load(folder, Connectors.installed())
            .selected()
            .get(0)
            .plan()
            .sources()
            .get(0)
            .origin();
  }

  @Override
  public String name() {
    return "t: source s";
  }

  @Override
  public Clock clock() {
    return Clock.fixed(Instant.EPOCH, ZoneOffset.UTC);
  }

  @Override
  public String redacted(ConnectionException failure) {
    return failure.reason();
  }

  @Override
  public SourceReaderContext labelled(SourceReaderContext reader) {
    return reader;
  }

  @Override
  public int stateVersion() {
    return 8;
  }

  @Override
  public void checkStateVersion(int version) throws IOException {
    if (version > stateVersion()) {
      throw new IOException("It is newer.");
    }
  }

  @Override
  public boolean mustReplay(int version) {
    return version < 5;
  }
}
