package dev.composite.host.local;

import dev.composite.store.StoreAddress;
import dev.composite.store.access.Lease;
import dev.composite.store.access.Lease.LeaseUse;
import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * Lets one command at a time work on a composite. A file lock keeps out this machine's other
 * processes. With a store on a server, a {@link Lease} keeps out other machines'.
 */
public final class TableLocks {
  /** A composite that this process is working on. */
  public record HeldLocks(Closeable file, @Nullable Lease lease, LeaseUse purpose)
      implements Closeable {

    /**
     * Takes the lease again, should the store's server have restarted. Returns whether it is still
     * ours.
     */
    public boolean renew() {
      return lease == null || lease.take(purpose);
    }

    @Override
    public void close() throws IOException {
      try (file) {
        if (lease != null) {
          lease.close();
        }
      }
    }
  }

  private final Locks files;
  private final StoreAddress store;

  TableLocks(Locks files, StoreAddress store) {
    this.files = files;
    this.store = store;
  }

  /** Takes the composite, or refuses with a message. */
  public HeldLocks acquire(String id, LeaseUse purpose) throws IOException, InterruptedException {
    Lease lease = store.file().isPresent() ? null : new Lease(store, id);
    try {
      if (lease != null && !lease.take(purpose)) {
        throw Locks.refusal(id, lease.holder().orElse(LeaseUse.BUILD));
      }
      return new HeldLocks(files.acquire(id, purpose), lease, purpose);
    } catch (IOException | InterruptedException | RuntimeException refused) {
      if (lease != null) {
        lease.close();
      }
      throw refused;
    }
  }

  public void refuseIfHeld(String id) throws IOException {
    Optional<LeaseUse> holder = holder(id);
    if (holder.isPresent()) {
      throw Locks.refusal(id, holder.get());
    }
  }

  public boolean isHeld(String id) {
    return Uncheck.get(() -> holder(id)).isPresent();
  }

  public Optional<LeaseUse> holder(String id) throws IOException {
    Optional<LeaseUse> here = files.holder(id);
    if (here.isPresent() || store.file().isPresent()) {
      return here;
    }
    try (Lease lease = new Lease(store, id)) {
      return lease.holder();
    }
  }
}
