package dev.composite.console.page;

import static java.util.Objects.requireNonNullElse;

import dev.composite.store.activity.History;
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
  private static final double WIDTH = 300;
  private static final double BOTTOM = 78;
  private static final double HEIGHT = 72;

  /** Of a history that has the oldest first. None without one. */
  static List<Chart> of(List<History.HistoryEntry> history, Instant now) {
    if (history.isEmpty()) {
      return List.of();
    }
    List<Chart> charts = new ArrayList<>();
    charts.add(counts("Rows", history, now, History.HistoryEntry::rows));
    charts.add(counts("Unmatched keys", history, now, entry -> entry.figures().unmatchedKeys()));
    charts.add(counts("Errors", history, now, entry -> entry.figures().errors()));
    History.Figures last = history.get(history.size() - 1).figures();
    if (last.fanoutRatio() != null) {
      ToDoubleFunction<History.HistoryEntry> ratio = entry -> orZero(entry.figures().fanoutRatio());
      ToDoubleFunction<History.HistoryEntry> threshold =
          entry -> orZero(entry.figures().fanoutThreshold());
      double top = Math.ceil(Math.max(highest(history, ratio), highest(history, threshold)));
      BigDecimal limit = requireNonNullElse(last.fanoutThreshold(), BigDecimal.ZERO);
      String latest =
          BreachSentences.figure(last.fanoutRatio())
              + (limit.signum() == 0 ? "" : " of " + BreachSentences.figure(limit));
      charts.add(
          new Chart(
              "Fan-out ratio",
              latest,
              Words.number((long) top),
              path(history, now, ratio, top),
              limit.signum() == 0 ? "" : path(history, now, threshold, top),
              history.get(0).time()));
    }
    return charts;
  }

  private static Chart counts(
      String title,
      List<History.HistoryEntry> history,
      Instant now,
      ToDoubleFunction<History.HistoryEntry> figure) {
    double top = highest(history, figure);
    return new Chart(
        title,
        Words.number((long) figure.applyAsDouble(history.get(history.size() - 1))),
        Words.number((long) top),
        path(history, now, figure, top),
        "",
        history.get(0).time());
  }

  private static String path(
      List<History.HistoryEntry> history,
      Instant now,
      ToDoubleFunction<History.HistoryEntry> figure,
      double top) {
    Instant start = history.get(0).time();
    double span = (double) Math.max(1, Duration.between(start, now).toMillis());
    StringBuilder path = new StringBuilder();
    for (History.HistoryEntry entry : history) {
      double across = WIDTH * Math.min(1, Duration.between(start, entry.time()).toMillis() / span);
      path.append(
          String.format(
              Locale.ROOT,
              path.isEmpty() ? "M%.1f %.1f" : "H%.1fV%.1f",
              across,
              BOTTOM - HEIGHT * figure.applyAsDouble(entry) / top));
    }
    return path + "H" + WIDTH;
  }

  private static double highest(
      List<History.HistoryEntry> history, ToDoubleFunction<History.HistoryEntry> figure) {
    return Math.max(1, history.stream().mapToDouble(figure).max().orElse(0));
  }

  private static double orZero(@Nullable BigDecimal figure) {
    return figure == null ? 0 : figure.doubleValue();
  }
}
