package dev.composite.job.cluster;

/** The job is not submitted. The message says why, and what to do. */
final class RefusedSubmissionException extends RuntimeException {
  RefusedSubmissionException(String message) {
    super(message, null, false, false);
  }
}
