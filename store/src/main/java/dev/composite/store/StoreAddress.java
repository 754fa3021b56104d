package dev.composite.store;

import java.io.Serializable;
import java.nio.file.Path;

/** Which store, and whose part of it. */
public record StoreAddress(String url, String tenant) implements Serializable {
  private static final String SQLITE = "jdbc:sqlite:";

  public StoreAddress {
    if (!url.startsWith(SQLITE) || url.length() == SQLITE.length() || url.contains(":memory:")) {
      throw new IllegalArgumentException(
          "The store must be an SQLite file in this version, as in jdbc:sqlite:/data/store.db.");
    }
  }

  public static StoreAddress ofFile(Path file, String tenant) {
    return new StoreAddress(SQLITE + file, tenant);
  }

  public Path file() {
    return Path.of(url.substring(SQLITE.length())).toAbsolutePath();
  }
}
