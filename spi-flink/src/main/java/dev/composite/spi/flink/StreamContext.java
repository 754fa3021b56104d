package dev.composite.spi.flink;

import dev.composite.config.connection.ConnectionException;
import java.io.IOException;
import java.io.Serializable;
import java.time.Clock;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.SourceReaderContext;

/** What a job tells a {@link StreamSource}. It travels in the job graph. */
public interface StreamContext extends Serializable {
  /** The source's, for the log. */
  String name();

  /** In a build, a reader ends once it has caught up or has a problem. */
  Boundedness boundedness();

  Clock clock();

  /** The failure's message, without the connection's secrets. */
  String redacted(ConnectionException failure);

  /** The same context, but its pending records are also reported under the source's labels. */
  SourceReaderContext labelled(SourceReaderContext reader);

  /** The version to give the serializers of splits and of the enumerator's state. */
  int stateVersion();

  /** Refuses state that this release cannot read. */
  void checkStateVersion(int version) throws IOException;

  /** Whether a split that was saved in this version must be read again from its beginning. */
  boolean mustReplay(int version);
}
