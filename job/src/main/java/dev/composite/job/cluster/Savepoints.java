package dev.composite.job.cluster;

import dev.composite.config.plan.Plan;
import dev.composite.job.SavedState;
import dev.composite.operators.runtime.StateOwner;
import java.io.IOException;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Refuses another plan's savepoint before the job is submitted, so that the running job and the
 * store are not touched.
 */
final class Savepoints {
  private static final Logger LOG = LoggerFactory.getLogger(Savepoints.class);

  private Savepoints() {}

  static void check(String location, Plan plan) {
    Optional<SavedState> saved = read(location);
    if (saved.filter(Savepoints::isOfAWorkspace).isPresent()) {
      throw new RefusedSubmissionException(
          "This savepoint is of a job of several composites, and this job has one. Submit it"
              + " without a savepoint.");
    }
    if (saved.filter(state -> !state.belongsTo(plan)).isPresent()) {
      throw new RefusedSubmissionException(StateOwner.refusal(plan.id()));
    }
  }

  /** For a {@link WorkspaceJob}. Empty if it cannot be read here. */
  static Optional<SavedState> ofAWorkspace(String location) {
    Optional<SavedState> saved = read(location);
    if (saved.filter(state -> !isOfAWorkspace(state)).isPresent()) {
      throw new RefusedSubmissionException(
          "This savepoint is of a job of one composite, and this job has several. Submit it without"
              + " a savepoint.");
    }
    return saved;
  }

  private static boolean isOfAWorkspace(SavedState saved) {
    return saved.uids().stream()
        .anyMatch(uid -> uid.matches(WorkspaceJob.UID_PREFIX + "([^/]+)/[^/]+/monitor/\\1"));
  }

  private static Optional<SavedState> read(String location) {
    try {
      return Optional.of(SavedState.at(location));
    } catch (IOException unreadableHere) {
      // The JobManager may have access that this client lacks, and it checks the same uids.
      LOG.warn("The savepoint cannot be read here, so the JobManager checks it");
      return Optional.empty();
    }
  }
}
