package dev.composite.bench;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.flink.types.Row;

/**
 * Updates the chain's lines at a steady rate, and times some of the updates from the broker to the
 * destination. Those are marks: lines spread over the whole table, which nothing else changes.
 */
final class Load {
  private static final int TICKS_A_SECOND = 20;
  private static final int TICKS_A_LOOK = 4;
  private static final long NANOSECONDS_A_TICK = Duration.ofSeconds(1).toNanos() / TICKS_A_SECOND;
  private static final int LINES_A_MARK = 100;

  /** Above every quantity that a line has otherwise. */
  private static final long FIRST_QUANTITY = 1_000;

  /** It counts from when it was due, so that a producer that falls behind hides nothing. */
  private record TimedUpdate(long quantity, long due) {}

  private final ChainTopics topics;
  private final Destination destination;
  private final Pipeline pipeline;
  private final long order;
  private final SplittableRandom random = new SplittableRandom(1);
  private final Map<Long, TimedUpdate> awaited = new LinkedHashMap<>();
  private final NavigableMap<Long, Double> arrived = new TreeMap<>();
  private long quantity = FIRST_QUANTITY;
  private Duration longestStoreLag = Duration.ZERO;

  Load(ChainTopics topics, Pipeline pipeline, Destination destination) {
    this.topics = topics;
    this.pipeline = pipeline;
    this.destination = destination;
    order = topics.anyJoinedOrder();
  }

  /** Returns how many it has sent. It ends early once a mark is later than the patience. */
  long run(long rate, Duration length, Duration patience) throws Exception {
    long began = System.nanoTime();
    long sent = 0;
    for (long tick = 1;
        tick <= length.toSeconds() * TICKS_A_SECOND && oldest().compareTo(patience) <= 0;
        tick++) {
      long due = began + tick * NANOSECONDS_A_TICK;
      TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
      send(rate / TICKS_A_SECOND, due);
      sent += rate / TICKS_A_SECOND;
      if (tick % TICKS_A_LOOK == 0) {
        look();
      }
      if (tick % TICKS_A_SECOND == 0) {
        noteStoreLag();
      }
    }
    return sent;
  }

  /** Waits for the marks that are on their way, and until the contender's own store is level. */
  void drain() throws Exception {
    while (!awaited.isEmpty() || !noteStoreLag().isZero()) {
      pipeline.check();
      TimeUnit.NANOSECONDS.sleep(TICKS_A_LOOK * NANOSECONDS_A_TICK);
      look();
    }
  }

  int marksOnTheirWay() {
    return awaited.size();
  }

  /** Of the marks that have arrived since this was last called. */
  Latencies takeLatencies() {
    Latencies latencies = new Latencies(List.copyOf(arrived.values()));
    arrived.clear();
    return latencies;
  }

  /** The longest since this was last called. */
  Duration takeStoreLag() {
    Duration longest = longestStoreLag;
    longestStoreLag = Duration.ZERO;
    return longest;
  }

  private Duration noteStoreLag() throws SQLException {
    Duration lag = pipeline.storeLag();
    longestStoreLag = Collections.max(List.of(longestStoreLag, lag));
    return lag;
  }

  private void send(long count, long due) throws InterruptedException, ExecutionException {
    Feed lines = topics.lines();
    List<Row> updates = new ArrayList<>();
    while (updates.size() < count) {
      long id = random.nextLong(lines.rows());
      if (id % LINES_A_MARK != 0) {
        updates.add(lines.load().make(id, random));
      }
    }
    long marked = random.nextLong(lines.rows() / LINES_A_MARK) * LINES_A_MARK;
    if (!awaited.containsKey(marked)) {
      awaited.put(marked, new TimedUpdate(++quantity, due));
      updates.add(Row.of(marked, order, quantity));
    }
    topics.send(lines, updates);
  }

  private void look() throws SQLException {
    Set<Long> quantities =
        awaited.isEmpty() ? Set.of() : destination.quantitiesOf(awaited.keySet());
    long now = System.nanoTime();
    for (Iterator<TimedUpdate> marks = awaited.values().iterator(); marks.hasNext(); ) {
      TimedUpdate mark = marks.next();
      if (quantities.contains(mark.quantity())) {
        arrived.put(mark.due(), (now - mark.due()) / 1e9);
        marks.remove();
      }
    }
  }

  private Duration oldest() {
    return awaited.values().stream()
        .findFirst()
        .map(mark -> Duration.ofNanos(System.nanoTime() - mark.due()))
        .orElse(Duration.ZERO);
  }
}
