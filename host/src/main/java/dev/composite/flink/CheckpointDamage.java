package dev.composite.flink;

import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.StreamCorruptedException;
import java.io.UTFDataFormatException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Predicate;
import org.apache.flink.core.io.VersionMismatchException;
import org.apache.flink.runtime.state.BackendBuildingException;
import org.apache.flink.util.ExceptionUtils;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;

/**
 * Tells a checkpoint whose bytes are wrong or gone from every other reason why a job fails as it
 * resumes, such as a full disk, too little memory or a newer format. What is not known to be damage
 * is none: the job then tries again, and the checkpoint stays.
 */
public final class CheckpointDamage {
  private CheckpointDamage() {}

  public static boolean explains(Throwable failure, Path checkpoints) {
    boolean restoring =
        ExceptionUtils.findThrowable(failure, BackendBuildingException.class).isPresent();
    Predicate<Throwable> isLost = cause -> isGarbled(cause) || isMissing(cause, checkpoints);
    Predicate<Throwable> isDamage =
        cause -> isInMetadata(cause) || isCorruption(cause) || (restoring && isLost.test(cause));
    return ExceptionUtils.findThrowable(failure, isDamage).isPresent();
  }

  private static boolean isInMetadata(Throwable cause) {
    return cause instanceof Exception
        && Arrays.stream(cause.getStackTrace())
            .anyMatch(frame -> frame.getMethodName().equals("loadCheckpointMetadata"));
  }

  private static boolean isCorruption(Throwable cause) {
    return cause instanceof RocksDBException rocks
        && rocks.getStatus() != null
        && rocks.getStatus().getCode() == Status.Code.Corruption;
  }

  private static boolean isGarbled(Throwable cause) {
    return cause instanceof EOFException
        || cause instanceof StreamCorruptedException
        || cause instanceof UTFDataFormatException
        || cause instanceof VersionMismatchException;
  }

  /** Java throws the same for a file that may not be opened, with the reason after the path. */
  private static boolean isMissing(Throwable cause, Path checkpoints) {
    String file = String.valueOf(cause.getMessage()).replaceFirst(" \\([^/]*\\)$", "");
    return cause instanceof FileNotFoundException
        && file.startsWith(checkpoints.toString())
        && Files.notExists(Path.of(file));
  }
}
