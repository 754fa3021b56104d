package dev.composite.console.page;

import static java.util.Objects.requireNonNullElse;

import dev.composite.store.activity.History;
import dev.composite.store.activity.History.HistoryEntry;
import dev.composite.store.reviews.BreachSentences;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * A figure over time, as steps in a box of 300 by 80.
 *
 * @param line an SVG path
 * @param limit the path of its threshold, or nothing
 */
public record Chart(
    String title, String latest, String top, String line, String limit, Instant from) {
  /** Of a history that has the oldest first. None without one. */
  static List<Chart> of(List<HistoryEntry> history, Instant now) {
    return history.isEmpty() ? List.of() : new Plotter(history, now).charts();
  }

  private interface Figure extends ToDoubleFunction<HistoryEntry> {}

  private record Plotter(List<HistoryEntry> history, Instant now) {
    private static final double WIDTH = 300;
    private static final double BOTTOM = 78;
    private static final double HEIGHT = 72;

    List<Chart> charts() {
      List<Chart> charts = new ArrayList<>();
      charts.add(counts("Rows", HistoryEntry::rows));
      charts.add(counts("Unmatched keys", entry -> entry.figures().unmatchedKeys()));
      charts.add(counts("Errors", entry -> entry.figures().errors()));
      History.Figures last = last().figures();
      if (last.fanoutRatio() != null) {
        charts.add(fanout(last.fanoutRatio(), orZero(last.fanoutThreshold())));
      }
      return charts;
    }

    private Chart counts(String title, Figure figure) {
      double top = highest(figure);
      String latest = Words.number((long) figure.applyAsDouble(last()));
      return new Chart(title, latest, Words.number((long) top), path(figure, top), "", start());
    }

    private Chart fanout(BigDecimal lastRatio, BigDecimal limit) {
      Figure ratio = entry -> orZero(entry.figures().fanoutRatio()).doubleValue();
      Figure threshold = entry -> orZero(entry.figures().fanoutThreshold()).doubleValue();
      double top = Math.ceil(Math.max(highest(ratio), highest(threshold)));
      String ofLimit = limit.signum() == 0 ? "" : " of " + BreachSentences.figure(limit);
      return new Chart(
          "Fan-out ratio",
          BreachSentences.figure(lastRatio) + ofLimit,
          Words.number((long) top),
          path(ratio, top),
          limit.signum() == 0 ? "" : path(threshold, top),
          start());
    }

    private String path(Figure figure, double top) {
      double span = (double) Math.max(1, Duration.between(start(), now).toMillis());
      StringBuilder path = new StringBuilder();
      for (HistoryEntry entry : history) {
        double x = WIDTH * Math.min(1, Duration.between(start(), entry.time()).toMillis() / span);
        double y = BOTTOM - HEIGHT * figure.applyAsDouble(entry) / top;
        path.append(String.format(Locale.ROOT, path.isEmpty() ? "M%.1f %.1f" : "H%.1fV%.1f", x, y));
      }
      return path + "H" + WIDTH;
    }

    private double highest(Figure figure) {
      return Math.max(1, history.stream().mapToDouble(figure).max().orElse(0));
    }

    private Instant start() {
      return history.get(0).time();
    }

    private HistoryEntry last() {
      return history.get(history.size() - 1);
    }

    private static BigDecimal orZero(@Nullable BigDecimal figure) {
      return requireNonNullElse(figure, BigDecimal.ZERO);
    }
  }
}
