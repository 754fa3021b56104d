package dev.composite.testkit;

import dev.composite.flink.LocalCluster;
import dev.composite.servers.TemporaryFolders;
import java.nio.file.Path;
import org.apache.flink.util.FileUtils;

/** One Flink cluster for all the tests of a process. */
public final class SharedCluster {
  private static LocalCluster cluster;

  private SharedCluster() {}

  public static synchronized LocalCluster get() {
    if (cluster == null) {
      try {
        Path scratch = TemporaryFolders.create("cluster-");
        Runtime.getRuntime()
            .addShutdownHook(new Thread(() -> FileUtils.deleteDirectoryQuietly(scratch.toFile())));
        cluster = new LocalCluster(scratch);
      } catch (Exception failure) {
        throw new AssertionError("Flink does not start", failure);
      }
    }
    return cluster;
  }
}
