package dev.composite.operators.state;

import dev.composite.packed.Packed;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The pages of large bags that were last used. Every change to such a bag passes the same few
 * branches, and after a spill each would be read from RocksDB.
 *
 * <p>It is a {@link LinkedHashMap}, as a concurrent cache would cost more on this path.
 */
final class RecentPages {
  private static final long MOST_BYTES = 4 << 20;

  private final Map<Packed, Packed> pages = new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);
  private long bytes;

  @Nullable Packed get(Packed key) {
    return pages.get(key);
  }

  void put(Packed key, Packed page) {
    forget(key);
    pages.put(key, page);
    bytes += page.size();
    while (bytes > MOST_BYTES) {
      forget(pages.keySet().iterator().next());
    }
  }

  void forget(Packed key) {
    Packed page = pages.remove(key);
    bytes -= page == null ? 0 : page.size();
  }
}
