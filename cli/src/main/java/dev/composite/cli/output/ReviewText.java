package dev.composite.cli.output;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.composite.config.gate.Breach;
import dev.composite.host.failure.Obstacles;
import dev.composite.store.activity.Activity;
import dev.composite.store.reviews.BreachSentences;
import dev.composite.store.reviews.Review;
import dev.composite.store.rows.SampleChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A review for people: what happened, what it would change, and how to answer it. */
public final class ReviewText {
  private ReviewText() {}

  /** The arguments name the composite and its store, as they would be typed. */
  public static List<String> whole(
      String id, Activity activity, Optional<Review> found, String arguments) {
    List<String> lines = new ArrayList<>();
    if (found.isEmpty()) {
      lines.add(id + " has nothing waiting for review.");
    } else {
      Review review = found.get();
      lines.add(
          "Review %s of %s: %s, opened %s"
              .formatted(
                  review.number(),
                  id,
                  review.state().toLowerCase(Locale.ROOT),
                  Sections.time(review.openedAt())));
      addCause(lines, review.breach());
      Sections.add(
          lines,
          "When it was approved",
          review.approvedIfOther().stream()
              .flatMap(shown -> BreachSentences.explain(shown).stream())
              .flatMap(Sections::wrap));
      Sections.add(
          lines, "Sample changes", review.samples().stream().flatMap(ReviewText::describe));
      Sections.add(
          lines, "Decision", Stream.ofNullable(review.decision()).map(Obstacles::describe));
      if (review.isPending()) {
        String command = " " + arguments + " --review " + review.number() + " --reason '…'";
        Sections.add(
            lines,
            "Mend the source, and the review closes by itself. Or decide it:",
            Stream.of("composite review approve" + command, "composite review reject" + command));
      }
    }
    Sections.add(
        lines,
        "The table has failed",
        Obstacles.failures(activity).stream().flatMap(Sections::wrap));
    return lines;
  }

  public static String decided(String id, Review review) {
    String name = " review " + review.number() + " of " + id + ". ";
    return review.is(Review.Ruling.APPROVED)
        ? ("Approved%sA running job publishes the changes in its next window; without one, the next"
                + " build does. %s")
            .formatted(name, String.join(" ", BreachSentences.explain(review.breach())))
        : "Rejected" + name + "The changes stay held until the data or the definition is mended.";
  }

  static void addCause(List<String> lines, Breach breach) {
    Sections.add(lines, "Why", BreachSentences.explain(breach).stream().flatMap(Sections::wrap));
    if (breach instanceof Breach.Fanout fanout) {
      Sections.add(
          lines, "Keys that multiply most", fanout.keys().stream().map(key -> key.explain() + "."));
    }
  }

  static Stream<String> describe(SampleChange change) {
    Map<String, String> before = requireNonNullElse(change.before(), Map.of());
    Map<String, String> after = requireNonNullElse(change.after(), Map.of());
    boolean isUpdate = change.before() != null && change.after() != null;
    String cells =
        Stream.concat(after.keySet().stream(), before.keySet().stream())
            .distinct()
            .filter(column -> !Objects.equals(before.get(column), after.get(column)))
            .map(
                column ->
                    column
                        + ": "
                        + (isUpdate
                            ? before.getOrDefault(column, "(empty)")
                                + " → "
                                + after.getOrDefault(column, "(empty)")
                            : after.getOrDefault(column, before.get(column))))
            .collect(joining(", "));
    String sources =
        change.contributingSources().isEmpty()
            ? ""
            : "  (from " + String.join(", ", change.contributingSources()) + ")";
    return Stream.concat(
        Stream.of(change.operation() + " " + change.key() + sources),
        Sections.wrap(cells).map(line -> "  " + line));
  }
}
