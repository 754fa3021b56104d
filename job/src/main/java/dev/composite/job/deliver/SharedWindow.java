package dev.composite.job.deliver;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.composite.config.value.Json;
import dev.composite.spi.RowWriter;
import dev.composite.spi.SharedTarget;
import dev.composite.store.log.KeyRange;
import dev.composite.store.log.StoredSegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Divides the live rows of one window among a target's subtasks. This one sends the first range of
 * keys, and any that no other has taken or could write. It ends only when all have, so no share
 * overtakes a later window.
 */
final class SharedWindow implements AutoCloseable {
  private static final int MOST_SHARES_A_HELPER = 3;
  private static final int LEAST_ENTRIES_A_FURTHER_SHARE = 15_000;

  private final Helpers helpers;
  private final SharedTarget.@Nullable Sharing sharing;
  private final KeyRange ownKeys;
  private final List<Share> shares = new ArrayList<>();

  /** By ticket. A window's transaction may start again, and its shares are not written again. */
  private final Map<String, Long> results = new HashMap<>();

  private boolean isOffered;

  /** Must come before the window's transaction. The writer's id differs for each that is opened. */
  SharedWindow(
      SinkContext context,
      RowWriter writer,
      String writerId,
      List<String> columns,
      long after,
      boolean isLoad) {
    helpers = context.helpers();
    List<StoredSegment> segments =
        helpers.count() == 0 ? List.of() : context.outbox().segmentsAfter(after);
    List<KeyRange> ranges =
        KeyRange.dividing(segments, rangesFor(StoredSegment.entriesOf(segments)));
    sharing =
        ranges.size() == 1 ? null : writer.share(StoredSegment.entriesOf(segments)).orElse(null);
    ownKeys = sharing == null ? KeyRange.ALL : ranges.get(0);
    if (sharing != null) {
      Share.Invitation invitation =
          new Share.Invitation(writerId, context.claim(), columns, sharing.invitation());
      Set<Long> ids = segments.stream().map(stored -> stored.segment().id()).collect(toSet());
      for (KeyRange keys : ranges.subList(1, ranges.size())) {
        shares.add(new Share(UUID.randomUUID().toString(), invitation, ids, after, keys, isLoad));
      }
    }
  }

  /** Returns how many rows the others have written. */
  long send(Consumer<KeyRange> sendHere) {
    if (!isOffered) {
      isOffered = true;
      shares.forEach(share -> helpers.queue().get().offer(Json.write(share)));
    }
    sendHere.accept(ownKeys);
    long adopted = 0;
    for (Share share : shares) {
      long rows = resultOf(share);
      if (rows != Share.FAILED
          && requireNonNull(sharing).adopt(share.ticket(), rows, share.isLoad())) {
        adopted += rows;
      } else {
        sendHere.accept(share.keys());
      }
    }
    return adopted;
  }

  @Override
  public void close() {
    try (sharing) {
      if (isOffered) {
        shares.forEach(this::resultOf);
      }
    }
  }

  /**
   * Where there are several helpers, each gets several shares of a very large window. Then this
   * subtask adopts some while others are written, and none waits long for the slowest.
   */
  private int rangesFor(long entries) {
    int subtasks = helpers.count() + 1;
    int most = 1 + helpers.count() * Math.min(helpers.count(), MOST_SHARES_A_HELPER);
    return (int) Math.max(subtasks, Math.min(most, entries / LEAST_ENTRIES_A_FURTHER_SHARE));
  }

  private long resultOf(Share share) {
    return results.computeIfAbsent(
        share.ticket(),
        ticket ->
            helpers
                .queue()
                .get()
                .settle(Json.write(share))
                .map(Long::valueOf)
                .orElse(Share.FAILED));
  }
}
