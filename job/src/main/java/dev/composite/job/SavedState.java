package dev.composite.job;

import dev.composite.config.plan.Plan;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.List;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.state.filesystem.AbstractFsCheckpointStorageAccess;

/** What a checkpoint or a savepoint holds, by the uids of its operators. */
public record SavedState(List<String> uids) {
  /** Reads only the metadata, at a path or a URI. */
  public static SavedState at(String location) throws IOException {
    try (DataInputStream metadata =
        new DataInputStream(
            AbstractFsCheckpointStorageAccess.resolveCheckpointPointer(location)
                .getMetadataHandle()
                .openInputStream())) {
      return new SavedState(
          Checkpoints.loadCheckpointMetadata(metadata, SavedState.class.getClassLoader(), location)
              .getOperatorStates()
              .stream()
              .flatMap(operator -> operator.getOperatorUid().stream())
              .toList());
    }
  }

  public boolean belongsTo(Plan plan) {
    return uids.contains(Dataflow.monitorUid(plan, plan.fingerprint().current()))
        || uids.contains(Dataflow.monitorUid(plan, plan.fingerprint().withNotify()));
  }

  public boolean hasATopic() {
    return uids.stream().anyMatch(uid -> uid.matches("[^/]+/topic/[^/]+"));
  }
}
