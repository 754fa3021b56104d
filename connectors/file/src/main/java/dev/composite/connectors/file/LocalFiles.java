package dev.composite.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.composite.config.value.Texts;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.SourceFile;
import java.io.File;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Lists the files on this machine that a path, a glob or a {@code file:} URI names. */
record LocalFiles(Path workspace, String location) {

  /** From a last write to its rename, and to those of the files that are saved with it. */
  private static final Duration ONE_SAVE = Duration.ofMillis(50);

  List<SourceFile> list() throws IOException {
    String written = Texts.isUri(location) ? decodeFileUri() : location;
    Path path = workspace.resolve(written);
    Optional<Glob> glob = Glob.of(written);
    if (glob.isEmpty() || Files.exists(path)) {
      return List.of(describe(path.normalize()));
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
            return !folder.equals(base) && glob.hides(String.valueOf(folder.getFileName()))
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes)
              throws IOException {
            if (!attributes.isDirectory()
                && !glob.hides(String.valueOf(file.getFileName()))
                && matcher.matches(base.relativize(file))) {
              files.add(describe(file));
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

  private SourceFile describe(Path path) throws IOException {
    String name = (path.startsWith(workspace) ? workspace.relativize(path) : path).toString();
    BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
    if (!attributes.isRegularFile()) {
      throw ConnectorException.misconfigured(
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
        name.replace(File.separatorChar, '/'),
        attributes.lastModifiedTime().toInstant(),
        stamp.toString(),
        SourceFile.Opener.of(path, attributes.size()),
        inodeOf(path, attributes, stamp.get("ctime")),
        null);
  }

  /**
   * A folder is stamped when a file in it gets its name, so a later write was made in place. A much
   * later stamp may be another file's, and then only the file's change time can show a rename.
   */
  private static SourceFile.Inode inodeOf(
      Path path, BasicFileAttributes attributes, @Nullable Object changed) throws IOException {
    FileTime named = Files.getLastModifiedTime(requireNonNull(path.toRealPath().getParent()));
    FileTime written = attributes.lastModifiedTime();
    Duration untilNamed = Duration.between(written.toInstant(), named.toInstant());
    boolean isInPlace =
        untilNamed.isNegative() || (untilNamed.compareTo(ONE_SAVE) > 0 && written.equals(changed));
    return new SourceFile.Inode(
        requireNonNullElse(attributes.fileKey(), attributes.creationTime()).toString(), isInPlace);
  }

  private String decodeFileUri() {
    return URLDecoder.decode(location.replaceFirst("^file:(//)?", "").replace("+", "%2B"), UTF_8);
  }
}
