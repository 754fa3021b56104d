package dev.composite.connectors.file;

import dev.composite.config.value.Keys;
import dev.composite.connectors.record.UnreadableSourceException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;

/**
 * A file as it was when it was listed.
 *
 * @param name as messages show it: relative to the workspace where it can be
 * @param stamp differs after any change to the file that its file system tells of
 */
public record SourceFile(String name, Instant modified, String stamp, Opener opener) {
  public interface Opener {
    InputStream open() throws IOException;
  }

  /** What identifies a listing: equal for two listings only if no file has changed. */
  public static List<String> stamps(List<SourceFile> files) {
    return files.stream().map(file -> file.name + ":" + file.stamp).toList();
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

  static UnreadableSourceException unreadable(String name, IOException failure) {
    if (failure instanceof NoSuchFileException || failure instanceof FileNotFoundException) {
      return new UnreadableSourceException(
          "There is no file "
              + name
              + ". Put it there, or mend `file`; paths start from the workspace folder.");
    }
    if (failure instanceof AccessDeniedException) {
      return new UnreadableSourceException(
          "You may not read " + name + ". Change its permissions.");
    }
    return new UnreadableSourceException(name + " cannot be read: " + failure.getMessage());
  }
}
