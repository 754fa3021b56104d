package dev.composite.spi;

import dev.composite.config.value.Keys;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * A file as it was when it was listed.
 *
 * @param name as messages show it: relative to the workspace where it can be
 * @param path whose folders may be named as fields, as in {@code year=2026/}; empty if it has none
 * @param stamp differs after any change to the file that its file system tells of
 * @param inode null where a file is only ever replaced as a whole, or nothing tells
 * @param sole null for a file that others may complete, as in a glob or among batches of changes
 */
public record SourceFile(
    String name,
    String path,
    Instant modified,
    String stamp,
    Opener opener,
    @Nullable Inode inode,
    @Nullable Sole sole) {
  /**
   * What tells a file that is written in place from one that is renamed into place.
   *
   * @param id stays when the file is written to, and differs when another takes its name
   * @param writtenUnderItsName true if it surely was, and false if that is not known
   */
  public record Inode(String id, boolean writtenUnderItsName) {}

  /**
   * What is known of a file that must have all of its source's records.
   *
   * @param announcedRecords how many its server says that there are, or 0
   */
  public record Sole(boolean isDownload, long announcedRecords) {}

  public SourceFile(String name, Instant modified, String stamp, Opener opener) {
    this(name, "", modified, stamp, opener, null, null);
  }

  public interface Opener {
    InputStream open() throws IOException;

    /** How many bytes it gives, or zero if that is not known. It only serves to show progress. */
    default long size() {
      return 0;
    }

    /** A file on this machine that has just these bytes, for a format that skips about in them. */
    default Optional<Path> localFile() {
      return Optional.empty();
    }

    default Opener ofSize(long bytes) {
      return new KnownBytes(this, bytes, Optional.empty());
    }

    /** Another way to the same bytes. */
    default Opener through(Opener other) {
      return new KnownBytes(other, size(), localFile());
    }

    static Opener of(Path file, long bytes) {
      return new KnownBytes(() -> Files.newInputStream(file), bytes, Optional.of(file));
    }
  }

  private record KnownBytes(Opener bytes, long size, Optional<Path> localFile) implements Opener {
    @Override
    public InputStream open() throws IOException {
      return bytes.open();
    }
  }

  public SourceFile openedBy(Opener other) {
    return new SourceFile(name, path, modified, stamp, other, inode, sole);
  }

  public SourceFile asSole(Sole known) {
    return new SourceFile(name, path, modified, stamp, opener, inode, known);
  }

  /** What identifies a listing: equal for two listings only if no file has changed. */
  public static List<String> stamps(List<SourceFile> files) {
    return files.stream().map(file -> file.name + ":" + file.stamp).toList();
  }

  /** The ending of its name, in lower case, before any {@code .gz}. */
  public String extension() {
    return name.toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "").replaceFirst("(?s).*\\.", "");
  }

  /** The SHA-256 of the content. */
  public String fingerprint() {
    MessageDigest digest = Keys.newSha256();
    try (InputStream input = new DigestInputStream(opener.open(), digest)) {
      input.transferTo(OutputStream.nullOutputStream());
    } catch (IOException failure) {
      throw unreadable(name, failure);
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  /** Only a file that is damaged stays unreadable until it changes. */
  public static ConnectorException unreadable(String name, IOException failure) {
    if (failure instanceof NoSuchFileException || failure instanceof FileNotFoundException) {
      return ConnectorException.unavailable(
          "There is no file "
              + name
              + ". Put it there, or mend `file`; paths start from the workspace folder.");
    }
    if (failure instanceof AccessDeniedException) {
      return ConnectorException.unavailable(
          "You may not read " + name + ". Change its permissions.");
    }
    if (failure instanceof EOFException) {
      return ConnectorException.misconfigured(name + " is cut short. Export it again.");
    }
    return failure instanceof ZipException
        ? ConnectorException.misconfigured(name + " cannot be read", failure, "Export it again.")
        : ConnectorException.unavailable(
            name + " cannot be read", failure, "Check where it is kept.");
  }
}
