package dev.composite.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.composite.config.plan.FileOrigin;
import dev.composite.config.value.Texts;
import dev.composite.connectors.record.UnreadableSourceException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Lists the files that a source's {@code file} names: a path, a glob, a Flink file system URI, or a
 * path below a `url` connection.
 */
public final class FileListing implements AutoCloseable {

  private static final Duration STILL_FOR = Duration.ofMillis(250);
  private static final int LOOKS = 12;

  private final Path workspace;
  private final String location;
  private final Optional<String> remote;
  private final @Nullable HttpFile download;

  public FileListing(FileOrigin origin) {
    workspace = Path.of(origin.workspace());
    location = origin.location();
    download = origin.connection() == null ? null : new HttpFile(origin.connection(), location);
    remote = FileOrigin.remoteUri(origin.workspace(), location);
  }

  /** The files, in name order. Only a glob can have none. */
  public List<SourceFile> list() {
    if (download != null) {
      return List.of(download.fetch());
    }
    try {
      List<SourceFile> files = remote.isPresent() ? RemoteFiles.list(remote.get()) : listLocal();
      return files.stream()
          .sorted(Comparator.comparing(SourceFile::name, Texts::compareByCodePoint))
          .toList();
    } catch (IOException failure) {
      throw SourceFile.unreadable(location, failure);
    } catch (UncheckedIOException failure) {
      throw SourceFile.unreadable(location, requireNonNull(failure.getCause()));
    } catch (IllegalArgumentException invalid) {
      throw new UnreadableSourceException(
          Texts.quote(location) + " is not a valid path, glob or URI. Mend `file`.");
    }
  }

  /**
   * The files once none has changed for a moment, so that one being written in place is not read.
   */
  public List<SourceFile> listWhenStill() throws InterruptedException {
    List<SourceFile> files = list();
    for (int look = 0; look < LOOKS; look++) {
      Instant recent = Instant.now().minus(STILL_FOR);
      if (files.stream().allMatch(file -> file.modified().isBefore(recent))) {
        return files;
      }
      Thread.sleep(STILL_FOR.toMillis());
      List<SourceFile> earlier = files;
      files = list();
      if (SourceFile.stamps(files).equals(SourceFile.stamps(earlier))) {
        return files;
      }
    }
    throw changing();
  }

  /** Throws unless the files that were read are still as they were listed. */
  public void checkUnchanged(List<SourceFile> read) {
    if (download == null
        && !Set.copyOf(SourceFile.stamps(list())).containsAll(SourceFile.stamps(read))) {
      throw changing();
    }
  }

  public UnreadableSourceException nothingMatches() {
    return new UnreadableSourceException(
        "No file matches "
            + location
            + ". Put one there, or mend `file`; paths start from the workspace folder.");
  }

  @Override
  public void close() {
    if (download != null) {
      download.close();
    }
  }

  private UnreadableSourceException changing() {
    return UnreadableSourceException.changing(
        location
            + " is changing while it is read. Write it under another name, and rename it when it is"
            + " complete.");
  }

  private List<SourceFile> listLocal() throws IOException {
    String written = FileOrigin.isUri(location) ? decodeFileUri() : location;
    Path path = workspace.resolve(written);
    Optional<Glob> glob = Glob.of(written);
    if (glob.isEmpty() || Files.exists(path)) {
      return List.of(describeLocal(path.normalize()));
    }
    return matching(workspace.resolve(glob.get().base()).normalize(), glob.get());
  }

  private List<SourceFile> matching(Path base, Glob glob) throws IOException {
    PathMatcher matcher = glob.matcher();
    List<SourceFile> files = new ArrayList<>();
    Files.walkFileTree(
        base,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        glob.depth(),
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            return !folder.equals(base) && isHidden(folder)
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes)
              throws IOException {
            if (!attributes.isDirectory()
                && !isHidden(file)
                && matcher.matches(base.relativize(file))) {
              files.add(describeLocal(file));
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException failure)
              throws IOException {
            boolean unrelated = !file.equals(base) && !matcher.matches(base.relativize(file));
            if (failure instanceof NoSuchFileException && unrelated) {
              return FileVisitResult.CONTINUE; // Some other file, such as a draft, has just gone.
            }
            throw failure;
          }
        });

    return files;
  }

  private SourceFile describeLocal(Path path) throws IOException {
    String name = (path.startsWith(workspace) ? workspace.relativize(path) : path).toString();
    BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
    if (!attributes.isRegularFile()) {
      throw new UnreadableSourceException(
          location
              + " is not a file. To read the files of a folder, write a glob such as"
              + " exports/*.csv.");
    }
    // One look, so that a stamp never mixes two versions. The change time also moves when a copy
    // keeps the old file's size and modification time.
    boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
    Map<String, Object> stamp =
        new TreeMap<>(
            Files.readAttributes(
                path, unix ? "unix:size,lastModifiedTime,ctime,ino" : "size,lastModifiedTime"));
    return new SourceFile(
        name,
        attributes.lastModifiedTime().toInstant(),
        stamp.toString(),
        () -> Files.newInputStream(path));
  }

  private String decodeFileUri() {
    return URLDecoder.decode(location.replaceFirst("^file:(//)?", "").replace("+", "%2B"), UTF_8);
  }

  private static boolean isHidden(Path path) {
    // A spreadsheet keeps a file such as ~$orders.xlsx beside one that is open.
    String name = String.valueOf(path.getFileName());
    return name.startsWith(".") || name.startsWith("~$");
  }
}
