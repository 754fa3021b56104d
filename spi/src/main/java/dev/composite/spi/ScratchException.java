package dev.composite.spi;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The job's own disk does not take what is set aside on it. No source or target is at fault, so it
 * fails the job, and is not an I/O exception, which would pass for a fault of what is being read.
 */
public final class ScratchException extends RuntimeException {
  /** The failure is no cause of it, since a job that fails is reported by its first cause. */
  public ScratchException(Path folder, IOException failure) {
    super(
        ("The job cannot set data aside in its scratch folder %s, on the disk %s: %s. Make room"
                + " there, or give the job another temporary folder.")
            .formatted(folder, diskOf(folder), failure));
  }

  private static String diskOf(Path folder) {
    try {
      return Files.getFileStore(folder).toString();
    } catch (IOException gone) {
      return "that should have it";
    }
  }
}
