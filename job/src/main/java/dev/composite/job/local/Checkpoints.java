package dev.composite.job.local;

import dev.composite.config.plan.Plan;
import dev.composite.config.value.Keys;
import dev.composite.store.StoredComposite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;

/** One composite's checkpoints on local disk, in a folder for each lineage. */
public final class Checkpoints {
  private static final String PREFIX = "chk-";

  private static final int PLACE_DIGITS = 12;

  private final Path folder;

  public Checkpoints(Path folder) {
    this.folder = folder;
  }

  /**
   * A checkpoint names its files by absolute path, and the job that resumes from it deletes them in
   * time. So the name depends on where the folder is: a workspace that was moved or copied finds no
   * checkpoint, and rebuilds.
   */
  public Path folderOf(String lineage) {
    return folder.resolve(
        lineage + "-" + Keys.sha256(folder.toString()).substring(0, PLACE_DIGITS));
  }

  /**
   * The checkpoint to resume from, if there is one that the store agrees with: of the same plan,
   * and no older than what is published. All others of its lineage are removed, finished or not.
   */
  public Optional<Path> resumable(StoredComposite stored, Plan plan) throws IOException {
    StoredComposite.Lineage lineage = stored.lineage();
    Path own = folderOf(lineage.id());
    if (stored.isRebuildRequested()
        || !lineage.planFingerprint().equals(plan.fingerprint())
        || !Files.isDirectory(own)) {
      return Optional.empty();
    }
    List<Path> all =
        list(own).stream().filter(path -> name(path).matches(PREFIX + "\\d+")).toList();
    Optional<Path> latest =
        all.stream()
            .filter(path -> Files.exists(path.resolve("_metadata")))
            .filter(path -> number(path) >= lineage.lastCut())
            .max(Comparator.comparingLong(Checkpoints::number));
    for (Path other : all) {
      if (!latest.equals(Optional.of(other))) {
        FileUtils.deleteDirectory(other.toFile());
      }
    }
    return latest;
  }

  public void deleteAll() throws IOException {
    FileUtils.deleteDirectory(folder.toFile());
  }

  private static long number(Path checkpoint) {
    return Long.parseLong(name(checkpoint).substring(PREFIX.length()));
  }

  private static String name(Path path) {
    return String.valueOf(path.getFileName());
  }

  private static List<Path> list(Path parent) throws IOException {
    try (Stream<Path> children = Files.list(parent)) {
      return children.toList();
    }
  }
}
