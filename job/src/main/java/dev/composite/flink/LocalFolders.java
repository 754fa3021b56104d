package dev.composite.flink;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ConfigurationUtils;
import org.apache.flink.util.FileUtils;

/** Folders on this machine, as Flink handles them. */
public final class LocalFolders {
  private LocalFolders() {}

  /** Where a task may keep files that no restart needs. */
  public static Path temporary(Configuration taskManager) {
    return Path.of(ConfigurationUtils.parseTempDirectories(taskManager)[0]);
  }

  /** As Flink's settings want it written. */
  public static String uri(Path folder) {
    return new org.apache.flink.core.fs.Path(folder.toUri()).toString();
  }

  /** Nothing if there is no such folder. */
  public static List<Path> list(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> children = Files.list(folder)) {
      return children.toList();
    }
  }

  /** With all that is in it. It may be missing, and another thread may be deleting it too. */
  public static void delete(Path folder) throws IOException {
    FileUtils.deleteDirectory(folder.toFile());
  }

  public static void deleteQuietly(Path folder) {
    FileUtils.deleteDirectoryQuietly(folder.toFile());
  }
}
