package dev.composite.host.local;

import dev.composite.host.failure.Refusal;
import dev.composite.job.failure.Retries;
import dev.composite.store.access.Lease.LeaseUse;
import dev.failsafe.RetryPolicy;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The operating system's file locks, by name. They go with their process however it ends. */
record Locks(Path folder) {
  private static final Logger LOG = LoggerFactory.getLogger(Locks.class);
  private static final RetryPolicy<Object> FOR_A_SECOND =
      Retries.every(Duration.ofMillis(50))
          .handle(OverlappingFileLockException.class)
          .withMaxAttempts(20)
          .build();

  /**
   * Closing any channel to a file drops this process's locks on it, so those files are never
   * probed.
   */
  private static final Map<Path, LeaseUse> HELD_HERE = new HashMap<>();

  /**
   * Takes the lock, or refuses with a message. It tries for a second, as a probe holds it for an
   * instant.
   */
  Closeable acquire(String name, LeaseUse purpose) throws IOException, InterruptedException {
    Files.createDirectories(folder);
    try {
      return Retries.get(
          FOR_A_SECOND,
          () -> tryAcquire(fileOf(name), purpose).orElseThrow(OverlappingFileLockException::new));
    } catch (OverlappingFileLockException taken) {
      Optional<LeaseUse> holder = holder(name);
      if (holder.isPresent()) {
        throw refusal(name, holder.get());
      }
      return acquire(name, purpose);
    }
  }

  static Refusal refusal(String name, LeaseUse holder) {
    LOG.warn("{}: the command is refused, since a {} holds the lock", name, holder);
    return Refusal.conflict(
        switch (holder) {
          case RUN ->
              "A running job is keeping "
                  + name
                  + " up to date. Stop it first, or have it rebuild with `composite recompute`.";
          case BUILD -> "Another command is building " + name + ". Wait for it to end.";
        });
  }

  Optional<LeaseUse> holder(String name) throws IOException {
    Path file = fileOf(name);
    synchronized (HELD_HERE) {
      if (HELD_HERE.containsKey(file)) {
        return Optional.of(HELD_HERE.get(file));
      }
      try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ)) {
        if (channel.tryLock(0, 1, true) != null) {
          return Optional.empty();
        }
        return Optional.of(channel.tryLock(1, 1, true) == null ? LeaseUse.RUN : LeaseUse.BUILD);
      } catch (NoSuchFileException neverHeld) {
        return Optional.empty();
      }
    }
  }

  Path fileOf(String name) {
    return folder.resolve(name + ".lock");
  }

  /** A running job locks a second byte, so that others can tell what holds the file. */
  private static Optional<Closeable> tryAcquire(Path file, LeaseUse purpose) throws IOException {
    synchronized (HELD_HERE) {
      if (HELD_HERE.containsKey(file)) {
        return Optional.empty();
      }
      FileChannel channel =
          FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (channel.tryLock(0, purpose == LeaseUse.RUN ? 2 : 1, false) == null) {
        channel.close();
        return Optional.empty();
      }
      HELD_HERE.put(file, purpose);
      return Optional.of(() -> release(file, channel));
    }
  }

  private static void release(Path file, FileChannel channel) throws IOException {
    synchronized (HELD_HERE) {
      HELD_HERE.remove(file);
      channel.close();
    }
  }
}
