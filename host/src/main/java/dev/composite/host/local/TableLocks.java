package dev.composite.host.local;

import dev.composite.store.StoreAddress;
import dev.composite.store.access.Lease;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Lets one command at a time work on a composite. A file lock keeps out this machine's other
 * processes. With a store on a server, a {@link Lease} keeps out other machines'.
 */
public final class TableLocks {
  /** A composite that this process is working on. */
  public static final class HeldLocks implements Closeable {
    private final Locks.HeldLock file;
    private final @Nullable Lease lease;
    private final Lease.LeaseUse purpose;

    private HeldLocks(Locks.HeldLock file, @Nullable Lease lease, Lease.LeaseUse purpose) {
      this.file = file;
      this.lease = lease;
      this.purpose = purpose;
    }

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
  public HeldLocks acquire(String id, Lease.LeaseUse purpose)
      throws IOException, InterruptedException {
    Lease lease = store.file().isPresent() ? null : new Lease(store, id);
    try {
      if (lease != null && !lease.take(purpose)) {
        throw Locks.refusal(id, lease.holder().orElse(Lease.LeaseUse.BUILD));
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
    Optional<Lease.LeaseUse> holder = holder(id);
    if (holder.isPresent()) {
      throw Locks.refusal(id, holder.get());
    }
  }

  public boolean isHeld(String id) {
    try {
      return holder(id).isPresent();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  public Optional<Lease.LeaseUse> holder(String id) throws IOException {
    Optional<Lease.LeaseUse> here = files.holder(id);
    if (here.isPresent() || store.file().isPresent()) {
      return here;
    }
    try (Lease lease = new Lease(store, id)) {
      return lease.holder();
    }
  }
}
