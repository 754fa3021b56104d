package dev.composite.job.log;

import dev.composite.config.value.Value;
import dev.composite.job.log.RowMemory.KeyPrefix;
import java.util.List;
import java.util.Optional;

/**
 * Which rows have each key, where the database does not keep the key unique, or may let two rows
 * swap theirs. The latest claim stands. Each key's claims are a linked list, so one costs the same
 * however many there are.
 */
record KeyClaims(RowMemory memory) {
  /**
   * A row's claim, between a later and an earlier one's rows. Either is nothing at the list's end.
   */
  private record Claim(String key, String later, String earlier) {}

  /** The row must have no other claim. */
  void claim(String row, String key) {
    String earlier = holder(key).orElse("");
    write(row, new Claim(key, "", earlier));
    read(earlier).ifPresent(next -> write(earlier, new Claim(key, row, next.earlier())));
    memory.put(KeyPrefix.LATEST_CLAIM, key, List.of(Value.of(row)));
  }

  /** Returns the key that the row had, if any. */
  Optional<String> release(String row) {
    Optional<Claim> released = read(row);
    released.ifPresent(claim -> unlink(row, claim));
    return released.map(Claim::key);
  }

  Optional<String> holder(String key) {
    return memory.get(KeyPrefix.LATEST_CLAIM, key).map(values -> values.get(0).text());
  }

  /** Whether the row that holds a key has others behind it. */
  boolean isContested(String holder) {
    return !read(holder).orElseThrow().earlier().isEmpty();
  }

  private void unlink(String row, Claim claim) {
    memory.remove(KeyPrefix.CLAIM, row);
    read(claim.earlier())
        .ifPresent(
            next -> write(claim.earlier(), new Claim(claim.key(), claim.later(), next.earlier())));
    if (!claim.later().isEmpty()) {
      write(
          claim.later(),
          new Claim(claim.key(), read(claim.later()).orElseThrow().later(), claim.earlier()));
    } else if (claim.earlier().isEmpty()) {
      memory.remove(KeyPrefix.LATEST_CLAIM, claim.key());
    } else {
      memory.put(KeyPrefix.LATEST_CLAIM, claim.key(), List.of(Value.of(claim.earlier())));
    }
  }

  private Optional<Claim> read(String row) {
    return Optional.of(row)
        .filter(named -> !named.isEmpty())
        .flatMap(named -> memory.get(KeyPrefix.CLAIM, named))
        .map(parts -> new Claim(parts.get(0).text(), parts.get(1).text(), parts.get(2).text()));
  }

  private void write(String row, Claim claim) {
    memory.put(
        KeyPrefix.CLAIM,
        row,
        List.of(Value.of(claim.key()), Value.of(claim.later()), Value.of(claim.earlier())));
  }
}
