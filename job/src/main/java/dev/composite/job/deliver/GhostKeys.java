package dev.composite.job.deliver;

import dev.composite.spi.RowVersion;
import dev.composite.store.delivery.MessageKeys;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The live message keys of a target that no row is known to have, as after {@code composite
 * delete}. They are noted in the store, so that neither their number nor a crash matters.
 */
final class GhostKeys {
  private static final String NO_ROW = "";

  private final MessageKeys keys;

  /** An earlier task may have noted some. */
  private boolean mayHaveAny = true;

  GhostKeys(MessageKeys keys) {
    this.keys = keys;
  }

  /** Takes the next page of a target's keys, of which each one's last stands. */
  void note(List<RowVersion> page) {
    Set<String> live = new HashSet<>();
    Set<String> removed = new HashSet<>();
    for (RowVersion message : page) {
      if (message.removed()) {
        live.remove(message.key());
        removed.add(message.key());
      } else {
        live.add(message.key());
      }
    }
    keys.release(removed);
    add(live);
  }

  void add(Collection<String> messageKeys) {
    keys.claim(messageKeys, NO_ROW);
    mayHaveAny |= !messageKeys.isEmpty();
  }

  long count() {
    return keys.countOwnedBy(NO_ROW);
  }

  /** Hands over those that no row has claimed since, a page at a time, and forgets them. */
  void drain(Consumer<List<String>> remove) {
    while (mayHaveAny) {
      List<String> page = keys.pageOwnedBy(NO_ROW);
      if (page.isEmpty()) {
        mayHaveAny = false;
      } else {
        remove.accept(page);
        keys.release(page);
      }
    }
  }
}
