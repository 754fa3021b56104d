package dev.composite.job.poll;

/** A file may be only half written. It is looked at again in a moment. */
final class UnsettledException extends RuntimeException {
  UnsettledException(String file) {
    super(
        file
            + " is being written in place, and has lost rows or its last line end. Write it under"
            + " another name, and rename it when it is complete.");
  }
}
