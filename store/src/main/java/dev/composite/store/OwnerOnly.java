package dev.composite.store;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** Makes places for rows that no other user can read, where the file system has permissions. */
public final class OwnerOnly {
  private static final Set<PosixFilePermission> FOLDER =
      PosixFilePermissions.fromString("rwx------");
  private static final Set<PosixFilePermission> FILE = PosixFilePermissions.fromString("rw-------");

  private OwnerOnly() {}

  /** One that is there already is closed too, unless this user may not change it. */
  public static void createFolder(Path folder) throws IOException {
    Files.createDirectories(folder);
    if (hasPermissions(folder)) {
      Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(folder);
      try {
        if (permissions.retainAll(FOLDER)) {
          Files.setPosixFilePermissions(folder, permissions);
        }
      } catch (FileSystemException anotherUsers) {
        // Its owner has opened it to this user on purpose, as with a container's volume.
      }
    }
  }

  /** One that is there already is left as it is. */
  static void createFile(Path file) throws IOException {
    try {
      if (hasPermissions(file) && Files.notExists(file)) {
        Files.createFile(file, PosixFilePermissions.asFileAttribute(FILE));
      }
    } catch (FileAlreadyExistsException madeMeanwhile) {
      // Another command has made it in the same way.
    }
  }

  private static boolean hasPermissions(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }
}
