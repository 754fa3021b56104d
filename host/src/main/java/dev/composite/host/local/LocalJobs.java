package dev.composite.host.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.composite.config.value.Texts;
import dev.composite.store.access.Lease;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import org.apache.commons.io.function.Uncheck;

/**
 * Tells other commands of this machine's jobs. A failure is kept in a file beside the job's lock,
 * and not in the store, since a store that cannot be written is the likeliest cause.
 */
public final class LocalJobs {
  private static final int LONGEST_FAILURE = 1_000;

  /** The file always has this size, and is written in place, which a full disk allows. */
  private static final int FILE_BYTES = 4_096;

  private final Locks files;

  LocalJobs(Locks files) {
    this.files = files;
  }

  /** Why its job on this machine has failed, until that has caught up again. */
  public Optional<String> failure(String id) {
    return Uncheck.get(() -> lastFailure(id))
        .filter(
            reason -> Uncheck.get(() -> files.holder(id)).equals(Optional.of(Lease.LeaseUse.RUN)));
  }

  /** It outlives the process that recorded it. */
  public Optional<String> lastFailure(String id) throws IOException {
    try {
      String text = new String(Files.readAllBytes(fileOf(id)), UTF_8).trim();
      return text.isEmpty() ? Optional.empty() : Optional.of(text);
    } catch (NoSuchFileException neverRun) {
      return Optional.empty();
    }
  }

  /** The caller holds the composite's lock. An empty reason clears the failure. */
  public void recordFailure(String id, String reason) throws IOException {
    byte[] text = Texts.excerpt(reason, LONGEST_FAILURE).getBytes(UTF_8);
    Files.write(fileOf(id), Arrays.copyOf(text, FILE_BYTES), CREATE, WRITE);
  }

  private Path fileOf(String id) {
    return files.folder().resolve(id + ".failure");
  }
}
