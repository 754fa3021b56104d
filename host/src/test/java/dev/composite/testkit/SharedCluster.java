package dev.composite.testkit;

import dev.composite.host.local.LocalCluster;
import java.nio.file.Files;
import java.nio.file.Path;

/** One Flink cluster for all the tests of a process. */
public final class SharedCluster {
  private static LocalCluster cluster;

  private SharedCluster() {}

  public static synchronized LocalCluster get() {
    if (cluster == null) {
      try {
        cluster =
            new LocalCluster(
                Files.createTempDirectory(
                    Files.createDirectories(Path.of("target").toAbsolutePath()), "cluster-"));
      } catch (Exception failure) {
        throw new AssertionError("Flink does not start", failure);
      }
    }
    return cluster;
  }
}
