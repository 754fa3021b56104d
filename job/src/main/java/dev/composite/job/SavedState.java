package dev.composite.job;

import dev.composite.config.plan.Plan;
import dev.composite.flink.SavepointMetadata;
import java.io.IOException;
import java.util.List;

/** What a checkpoint or a savepoint holds, by the uids of its operators. */
public record SavedState(List<String> uids) {
  /** The location is a path or a URI. */
  public static SavedState at(String location) throws IOException {
    return new SavedState(SavepointMetadata.operatorUids(location));
  }

  public boolean belongsTo(Plan plan) {
    return uids.contains(Dataflow.monitorUid(plan, plan.fingerprint().current()))
        || uids.contains(Dataflow.monitorUid(plan, plan.fingerprint().withNotify()));
  }

  public boolean hasATopic() {
    return uids.stream().anyMatch(uid -> uid.matches("[^/]+/topic/[^/]+"));
  }
}
