package dev.composite.host.edit;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.CopyOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
import org.apache.commons.io.function.IOConsumer;

/** Replaces a file so that a reader sees the old one or the new one, whole. */
public final class AtomicFiles {

  private AtomicFiles() {}

  public static void write(Path file, IOConsumer<OutputStream> content) throws IOException {
    writeAndMove(file, content, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Throws a {@link java.nio.file.FileAlreadyExistsException} rather than replace a file. */
  static void create(Path file, IOConsumer<OutputStream> content) throws IOException {
    writeAndMove(file, content);
  }

  private static void writeAndMove(Path file, IOConsumer<OutputStream> content, CopyOption... move)
      throws IOException {
    // The dot hides the draft from globs and from the workspace.
    Path draft = file.resolveSibling("." + UUID.randomUUID() + ".draft");
    try {
      try (FileChannel channel =
          FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
        content.accept(Channels.newOutputStream(channel));
        channel.force(true);
      }
      if (Files.exists(file) && Files.getFileStore(file).supportsFileAttributeView("posix")) {
        Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(file));
      }
      Files.move(draft, file, move);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
