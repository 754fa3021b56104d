package dev.composite.host.workspace;

import dev.composite.host.Host;
import dev.composite.store.StorePool;
import java.io.IOException;
import java.nio.file.Path;

/** A workspace as a server has it: asked on many threads, and edited while it is served. */
public final class ServedWorkspace implements AutoCloseable {
  private final StorePool stores;
  private final Definitions definitions;
  private final Tables tables;
  private final Trials trials;

  /**
   * Opens the store, creating it if need be.
   *
   * @param path a workspace, or one definition in it
   * @param ownsJobs whether this process runs the composites, and so may change their definitions
   */
  public ServedWorkspace(Host host, Path path, boolean ownsJobs) throws IOException {
    stores = new StorePool(host.home().store());
    definitions = new Definitions(host, stores, path, ownsJobs);
    tables = new Tables(host, stores, definitions);
    trials = new Trials(host, stores, definitions);
  }

  public StorePool stores() {
    return stores;
  }

  public Definitions definitions() {
    return definitions;
  }

  public Tables tables() {
    return tables;
  }

  public Trials trials() {
    return trials;
  }

  @Override
  public void close() {
    stores.close();
  }
}
