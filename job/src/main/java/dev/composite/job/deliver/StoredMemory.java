package dev.composite.job.deliver;

import dev.composite.spi.TargetMemory;
import dev.composite.store.StatementBatch;
import dev.composite.store.delivery.MessageKeys;
import java.io.IOException;
import java.time.Clock;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * A target's memory during one delivery. Each delivery's number is the owner of the places that it
 * claims.
 */
final class StoredMemory implements TargetMemory {
  private final SinkContext context;
  private final MessageKeys places;
  private final String delivery;
  private boolean keepsAll;
  private boolean hasSpared;

  StoredMemory(SinkContext context) {
    this.context = context;
    places = context.ledger().keys();
    long last = places.lastOwner().map(Long::parseLong).orElse(0L);
    delivery = String.format(Locale.ROOT, "%018d", last + 1);
  }

  /** This delivery clears nothing. */
  void keepAll() {
    keepsAll = true;
  }

  /** Whether there are places that {@link #keepAll} has kept from being cleared. */
  boolean hasSpared() {
    return hasSpared;
  }

  @Override
  public Clock clock() {
    return context.clock();
  }

  @Override
  public String memo() {
    return context.memo();
  }

  @Override
  public void remember(String memo) {
    context.checkFence();
    context.ledger().remember(memo);
  }

  @Override
  public Set<String> claim(Collection<String> wanted) {
    context.checkFence();
    Set<String> taken = new HashSet<>();
    StatementBatch.pages(List.copyOf(wanted))
        .forEach(page -> taken.addAll(places.among(page, delivery)));
    places.claim(wanted, delivery);
    return taken;
  }

  @Override
  public void clearUnclaimed(Clearing clearing) throws IOException {
    if (keepsAll) {
      hasSpared = !places.pageOwnedBefore(delivery).isEmpty();
      return;
    }
    for (List<String> page = places.pageOwnedBefore(delivery);
        !page.isEmpty();
        page = places.pageOwnedBefore(delivery)) {
      context.checkFence();
      if (clearing.clear(page)) {
        context.checkFence();
        Set<String> kept = places.among(page, delivery);
        places.release(page.stream().filter(place -> !kept.contains(place)).toList());
      } else {
        claim(page); // The next delivery finds them unclaimed again.
      }
    }
  }
}
