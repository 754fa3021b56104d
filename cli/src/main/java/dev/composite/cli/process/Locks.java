package dev.composite.cli.process;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Lets one process at a time work on a composite. These are the operating system's file locks, so
 * they go with their process however it ends.
 */
public final class Locks {
  private static final int ATTEMPTS = 20;
  private static final Duration BETWEEN_ATTEMPTS = Duration.ofMillis(50);

  /**
   * Closing any channel to a file drops this process's locks on it, so those files are never
   * probed.
   */
  private static final Map<Path, Purpose> HELD_HERE = new HashMap<>();

  /** Each locks the file's first bytes, so that others can tell which it is. */
  public enum Purpose {
    BUILD(1),
    RUN(2);

    private final int bytes;

    Purpose(int bytes) {
      this.bytes = bytes;
    }
  }

  public interface Held extends Closeable {}

  private final Path folder;

  Locks(Path folder) {
    this.folder = folder;
  }

  /**
   * Takes the lock, or refuses with a message. It tries for a second, as a probe holds it for an
   * instant.
   */
  public Held acquire(String name, Purpose purpose) throws IOException, InterruptedException {
    Files.createDirectories(folder);
    for (int attempt = 1; ; attempt++) {
      Optional<Held> held = tryAcquire(fileOf(name), purpose);
      if (held.isPresent()) {
        return held.get();
      }
      if (attempt >= ATTEMPTS) {
        refuseIfHeld(name);
      }
      Thread.sleep(BETWEEN_ATTEMPTS.toMillis());
    }
  }

  public void refuseIfHeld(String name) throws IOException {
    Optional<Purpose> holder = holder(name);
    if (holder.isPresent()) {
      throw CommandFailure.failed(
          switch (holder.get()) {
            case RUN ->
                "A running job is keeping "
                    + name
                    + " up to date. Stop it first, or have it rebuild with `composite recompute`.";
            case BUILD -> "Another command is building " + name + ". Wait for it to end.";
          });
    }
  }

  public Optional<Purpose> holder(String name) throws IOException {
    Path file = fileOf(name);
    synchronized (HELD_HERE) {
      if (HELD_HERE.containsKey(file)) {
        return Optional.of(HELD_HERE.get(file));
      }
      try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ)) {
        if (channel.tryLock(0, 1, true) != null) {
          return Optional.empty();
        }
        return Optional.of(channel.tryLock(1, 1, true) == null ? Purpose.RUN : Purpose.BUILD);
      } catch (NoSuchFileException neverHeld) {
        return Optional.empty();
      }
    }
  }

  Path fileOf(String name) {
    return folder.resolve(name + ".lock");
  }

  private static Optional<Held> tryAcquire(Path file, Purpose purpose) throws IOException {
    synchronized (HELD_HERE) {
      if (HELD_HERE.containsKey(file)) {
        return Optional.empty();
      }
      FileChannel channel =
          FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (channel.tryLock(0, purpose.bytes, false) == null) {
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
