package dev.composite.connectors.pigment;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.value.Schema;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.ScratchFile;
import dev.composite.spi.TargetMemory;
import dev.composite.spi.TargetRow;
import dev.composite.spi.WholeTableTarget;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;

/**
 * An import configuration that is sent the whole table as one CSV. Pigment has no key by which it
 * would know a repeated push, and no list of imports, so the memo is what keeps two from running at
 * once:
 *
 * <pre>
 * (nothing) ─ "pushing TIME" ─ "running ID FINGERPRINT" ─ (nothing)
 * </pre>
 */
record BoundImport(
    NamedConnection connection,
    String name,
    Mapping mapping,
    CsvLayout layout,
    Duration longestImport,
    Duration every)
    implements WholeTableTarget {
  private static final String PUSHING = "pushing";
  private static final String RUNNING = "running";
  private static final String NO_IMPORT = new UUID(0, 0).toString();
  private static final Duration FIRST_LOOK = Duration.ofMillis(200);
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(3);

  /** Only the key can be tried, as nothing but a push names a configuration. */
  @Override
  public void check(String memo) {
    new Pigment(connection, name).status(NO_IMPORT);
  }

  @Override
  public Map<String, String> replace(
      Schema columns, long version, Stream<TargetRow> rows, TargetMemory memory)
      throws IOException {
    Pigment pigment = new Pigment(connection, name);
    List<String> memo = List.of(memory.memo().split(" ", -1));
    if (memo.get(0).equals(PUSHING)) {
      refuseWhileItMayRun(Instant.parse(memo.get(1)), memory.clock());
    }
    Optional<ImportReport> earlier =
        memo.get(0).equals(RUNNING)
            ? follow(pigment, memo.get(1), memory.clock())
            : Optional.empty();
    try (ScratchFile csv = new ScratchFile()) {
      boolean isEmpty = layout.write(columns, rows, csv) == 0;
      String fingerprint = csv.asSource(name).stamp();
      if (earlier.isPresent() && memo.get(2).equals(fingerprint)) {
        return conclude(earlier.get(), isEmpty, memory);
      }
      Runnable notePush = () -> memory.remember(PUSHING + " " + memory.clock().instant());
      Pigment.Push push = pigment.push(csv, notePush, () -> memory.remember(""));
      if (push.importId().isEmpty()) {
        return Map.of(THE_IMPORT, push.refusal());
      }
      String importId = push.importId().get();
      memory.remember(String.join(" ", RUNNING, importId, fingerprint));
      String lost = "Pigment has lost the import " + importId + ". It is sent again.";
      ImportReport report =
          follow(pigment, importId, memory.clock())
              .orElseThrow(() -> ConnectorException.unavailable(lost));
      return conclude(report, isEmpty, memory);
    }
  }

  private void refuseWhileItMayRun(Instant pushed, Clock clock) {
    Duration rest = Duration.between(clock.instant(), pushed.plus(longestImport));
    if (!rest.isNegative()) {
      throw ConnectorException.unavailable(
              "The answer to a push to "
                  + label()
                  + " was lost, so its import may still be running. None begins until"
                  + " `longestImport` has passed.")
          .retryIn(rest);
    }
  }

  /**
   * Waits for an import's end. Empty if Pigment does not know it. This is no retry: no look has
   * failed, and even the first comes after a pause.
   */
  private Optional<ImportReport> follow(Pigment pigment, String importId, Clock clock) {
    Instant deadline = clock.instant().plus(longestImport);
    for (Duration pause = FIRST_LOOK;
        ;
        pause = Collections.min(List.of(pause.multipliedBy(2), BETWEEN_LOOKS))) {
      try {
        Thread.sleep(pause.toMillis());
      } catch (InterruptedException stopping) {
        Thread.currentThread().interrupt();
        throw new CancellationException("The job is stopping");
      }
      Optional<ImportReport> report = pigment.status(importId);
      if (report.isEmpty() || report.get().hasEnded()) {
        return report;
      }
      if (clock.instant().isAfter(deadline)) {
        throw ConnectorException.unavailable(
            "The import "
                + importId
                + " has run for longer than `longestImport`. None begins until it has ended.");
      }
    }
  }

  /** What a file without rows does is not documented. */
  private static Map<String, String> conclude(
      ImportReport report, boolean wasEmpty, TargetMemory memory) {
    memory.remember("");
    Optional<String> shortfall = report.shortfall();
    if (shortfall.isEmpty() && wasEmpty && !report.hasDeleted()) {
      return Map.of(
          THE_IMPORT, "the table is empty, and Pigment reports no deletion, so check its list");
    }
    return shortfall.map(words -> Map.of(THE_IMPORT, words)).orElse(Map.of());
  }
}
