package dev.composite.store.access;

import dev.composite.config.value.Json;
import dev.composite.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.LongStream;

/** How often a tenant may do one kind of thing in a period, whichever server it asks. */
public record RateLimit(Store store, String kind, int most, Duration period) {
  /** Writing the row keeps other servers waiting until the transaction ends. */
  private static final String LOCK =
      "INSERT INTO allowances VALUES (?, ?, '[]') ON CONFLICT (tenant, kind) DO UPDATE SET kind ="
          + " excluded.kind";

  private static final String OF_KIND = " WHERE tenant = ? AND kind = ?";
  private static final String TAKEN = "SELECT taken_at FROM allowances" + OF_KIND;
  private static final String KEEP = "UPDATE allowances SET taken_at = ?" + OF_KIND;

  /** Counts one more, or returns how long it is until one more is allowed. */
  public Optional<Duration> take() {
    Instant now = store.clock().instant();
    return store.write(
        handle -> {
          handle.execute(LOCK, store.tenant(), kind);
          String stored = handle.select(TAKEN, store.tenant(), kind).mapTo(String.class).one();
          long since = now.minus(period).toEpochMilli();
          long[] recent =
              Arrays.stream(Json.read(stored, long[].class)).filter(time -> time > since).toArray();
          if (recent.length >= most) {
            return Optional.of(Duration.ofMillis(recent[0] - since));
          }
          long[] taken =
              LongStream.concat(Arrays.stream(recent), LongStream.of(now.toEpochMilli())).toArray();
          handle.execute(KEEP, Json.write(taken), store.tenant(), kind);
          return Optional.empty();
        });
  }
}
