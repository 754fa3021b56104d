package dev.composite.host.local;

import static java.util.Objects.requireNonNull;

import dev.composite.config.value.Keys;
import dev.composite.host.failure.Refusal;
import dev.composite.spi.Connectors;
import dev.composite.store.OwnerOnly;
import dev.composite.store.Store;
import dev.composite.store.StoreAddress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where things are kept for a workspace: in its {@code .composite} folder, unless the store is
 * elsewhere.
 */
public final class Home {
  private static final int STORE_HASH_DIGITS = 8;
  private static final String FOLDER = ".composite";
  private static final String LOG_FILE = "composite.log";

  private final Path workspace;
  private final Path folder;
  private final Connectors connectors;
  private final StoreAddress store;

  /** Tells apart the checkpoints of tenants, and of stores, that share the workspace. */
  private final String owner;

  /** Throws an {@link IllegalArgumentException} if the store or the tenant is written wrongly. */
  public Home(
      Path workspace,
      @Nullable String storeUrl,
      String tenant,
      Connectors connectors,
      Clock clock) {
    this.workspace = workspace;
    this.connectors = connectors;
    folder = workspace.resolve(FOLDER);
    StoreAddress.checkTenant(tenant);
    boolean inWorkspace = storeUrl == null || storeUrl.isBlank();
    store =
        inWorkspace
            ? StoreAddress.ofFile(folder.resolve("store.db"), tenant, clock)
            : StoreAddress.parse(requireNonNull(storeUrl), tenant, clock);
    owner =
        inWorkspace
            ? tenant
            : tenant + "@" + Keys.sha256(store.location()).substring(0, STORE_HASH_DIGITS);
  }

  public Path workspace() {
    return workspace;
  }

  public Connectors connectors() {
    return connectors;
  }

  public StoreAddress store() {
    return store;
  }

  /** The options with which another command would find this store. */
  public List<String> options() {
    List<String> options = new ArrayList<>();
    if (owner.contains("@") && System.getenv("COMPOSITE_STORE") == null) {
      options.addAll(List.of("--store", store.url()));
    }
    if (!store.tenant().equals("default")) {
      options.addAll(List.of("--tenant", store.tenant()));
    }
    return options;
  }

  /** For commands that only read, and so should create nothing. */
  public Optional<Store> openStoreIfAny() {
    return hasStore() ? Optional.of(Store.open(store)) : Optional.empty();
  }

  public boolean hasStore() {
    return store.file().map(Files::exists).orElse(true);
  }

  public TableLocks locks() {
    return new TableLocks(lockFiles(), store);
  }

  public LocalJobs jobs() {
    return new LocalJobs(lockFiles());
  }

  public Checkpoints checkpoints(String id) {
    return new Checkpoints(folder.resolve("checkpoints").resolve(owner).resolve(id), store.clock());
  }

  public Path scratchRoot() {
    return folder.resolve("scratch");
  }

  public static Path logFile(Path workspace) {
    createFolder(workspace);
    return workspace.resolve(FOLDER).resolve(LOG_FILE);
  }

  public static boolean hasLog(Path workspace) {
    return Files.isWritable(workspace.resolve(FOLDER).resolve(LOG_FILE));
  }

  /** Keeps it from the machine's other users, and out of the workspace's version control. */
  public static void createFolder(Path workspace) {
    Path folder = workspace.resolve(FOLDER);
    try {
      OwnerOnly.createFolder(folder);
      Path ignore = folder.resolve(".gitignore");
      if (!Files.exists(ignore)) {
        Files.writeString(ignore, "*\n");
      }
    } catch (IOException failure) {
      throw Refusal.failed(
          folder + " cannot be written. Use a workspace folder that you may write to.");
    }
  }

  private Locks lockFiles() {
    return new Locks(
        store
            .file()
            .map(file -> Path.of(file + "-locks", store.tenant()))
            .orElse(folder.resolve("locks").resolve(owner)));
  }
}
