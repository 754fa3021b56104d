package dev.composite.flink;

import java.io.DataInputStream;
import java.io.IOException;
import java.util.List;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.state.filesystem.AbstractFsCheckpointStorageAccess;

/** Reads the metadata of a checkpoint or a savepoint, and none of its state. */
public final class SavepointMetadata {
  private SavepointMetadata() {}

  /** The location is a path or a URI. */
  public static List<String> operatorUids(String location) throws IOException {
    try (DataInputStream metadata =
        new DataInputStream(
            AbstractFsCheckpointStorageAccess.resolveCheckpointPointer(location)
                .getMetadataHandle()
                .openInputStream())) {
      return Checkpoints.loadCheckpointMetadata(
              metadata, SavepointMetadata.class.getClassLoader(), location)
          .getOperatorStates()
          .stream()
          .flatMap(operator -> operator.getOperatorUid().stream())
          .toList();
    }
  }
}
