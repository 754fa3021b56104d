package dev.composite.store;

import java.io.Serializable;
import java.util.List;

/**
 * A job that has been submitted to a cluster. Its tasks record its start, since the client that
 * submits it may have no access to the store, and may be run again while the job lives on.
 *
 * @param runId is new for each submission
 */
public record Submission(
    String id, String fileName, String planFingerprint, String runId, List<String> targets)
    implements Serializable {}
