package dev.composite.host.local;

import dev.composite.flink.LocalFolders;
import dev.composite.store.access.Lease;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** One process's folder for working state. What a killed process left is removed by the next. */
record Scratch(Locks locks, Path folder, Closeable lock) implements Closeable {
  static Scratch create(Path root) throws IOException, InterruptedException {
    Locks locks = new Locks(root);
    String name = UUID.randomUUID().toString();
    Scratch scratch =
        new Scratch(locks, root.resolve(name), locks.acquire(name, Lease.LeaseUse.RUN));
    try (DirectoryStream<Path> others = Files.newDirectoryStream(root, Files::isDirectory)) {
      for (Path other : others) {
        if (locks.holder(String.valueOf(other.getFileName())).isEmpty()) {
          scratch.remove(other);
        }
      }
    }
    return scratch;
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      remove(folder);
    }
  }

  private void remove(Path abandoned) throws IOException {
    LocalFolders.deleteQuietly(abandoned);
    Files.deleteIfExists(locks.fileOf(String.valueOf(abandoned.getFileName())));
  }
}
