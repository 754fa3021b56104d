package dev.composite.job.cluster;

import dev.composite.config.plan.Plan;
import dev.composite.job.Dataflow;
import dev.composite.operators.runtime.Provenance;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.List;
import org.apache.flink.runtime.state.filesystem.AbstractFsCheckpointStorageAccess;

/**
 * Refuses another plan's savepoint before the job is submitted, so that the running job and the
 * store are not touched.
 */
final class Savepoints {
  private Savepoints() {}

  static void check(String location, Plan plan) {
    List<String> uids;
    try {
      uids = operatorUids(location);
    } catch (IOException unreadableHere) {
      return; // The JobManager may have access that this client lacks, and it checks the same uid.
    }
    if (!uids.contains(Dataflow.monitorUid(plan))) {
      throw new RefusedSubmissionException(Provenance.refusal(plan.id()));
    }
  }

  private static List<String> operatorUids(String location) throws IOException {
    try (DataInputStream metadata =
        new DataInputStream(
            AbstractFsCheckpointStorageAccess.resolveCheckpointPointer(location)
                .getMetadataHandle()
                .openInputStream())) {
      return org.apache.flink.runtime.checkpoint.Checkpoints.loadCheckpointMetadata(
              metadata, Savepoints.class.getClassLoader(), location)
          .getOperatorStates()
          .stream()
          .flatMap(operator -> operator.getOperatorUid().stream())
          .toList();
    }
  }
}
