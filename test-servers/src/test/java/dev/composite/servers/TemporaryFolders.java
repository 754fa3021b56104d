package dev.composite.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDirFactory;

/**
 * Makes the folders of tests and their servers, in memory where Linux has room. Each checkpoint
 * creates, syncs and deletes dozens of files, which on a disk is a third of a small job's work.
 * {@code -Dfolders.onDisk=true} keeps them on the disk, as the benchmarks do.
 */
public final class TemporaryFolders implements TempDirFactory {
  private static final Path MEMORY = Path.of("/dev/shm");
  private static final long ROOM_NEEDED = 4L << 30;
  private static final Path ROOT =
      !Boolean.getBoolean("folders.onDisk") && memorySuits()
          ? MEMORY
          : Path.of(System.getProperty("java.io.tmpdir"));

  /** The caller removes it. */
  public static Path create(String prefix) throws IOException {
    return Files.createTempDirectory(ROOT, prefix);
  }

  @Override
  public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext test)
      throws IOException {
    return create("junit-");
  }

  /** A container's is small, and may forbid programs. Flink unpacks RocksDB into such a folder. */
  private static boolean memorySuits() {
    try {
      Path program = Files.createTempFile(MEMORY, "program-", "");
      try {
        return Files.getFileStore(program).getUsableSpace() > ROOM_NEEDED
            && program.toFile().setExecutable(true)
            && Files.isExecutable(program);
      } finally {
        Files.delete(program);
      }
    } catch (IOException absent) {
      return false;
    }
  }
}
