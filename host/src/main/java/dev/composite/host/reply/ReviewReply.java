package dev.composite.host.reply;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.composite.config.table.Status;
import dev.composite.store.activity.Activity;
import dev.composite.store.reviews.Review;
import dev.composite.store.rows.SampleChange;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A review. In brief, it has neither figures nor samples.
 *
 * @param approved the figures that were approved, if those that were then published differ
 */
public record ReviewReply(
    long id,
    String state,
    String check,
    Instant openedAt,
    @Nullable Instant endedAt,
    Review.@Nullable Decision decision,
    @JsonUnwrapped @Nullable BreachReply figures,
    @JsonInclude(Include.NON_NULL) @Nullable BreachReply approved,
    @JsonInclude(Include.NON_NULL) @Nullable List<Sample> samples) {

  /** A review, if there is one, with its table. */
  public record OfTable(String id, Status status, @Nullable ReviewReply review) {}

  record Sample(String op, @JsonUnwrapped SampleChange change) {}

  public static OfTable of(String id, Activity activity, Optional<Review> review) {
    return new OfTable(id, activity.status(), review.map(ReviewReply::whole).orElse(null));
  }

  public static ReviewReply whole(Review review) {
    return describe(review, BreachReply.of(review.breach()), samples(review.samples()));
  }

  static ReviewReply brief(Review review) {
    return describe(review, null, null);
  }

  static List<Sample> samples(List<SampleChange> changes) {
    return changes.stream().map(change -> new Sample(change.operation(), change)).toList();
  }

  private static ReviewReply describe(
      Review review, @Nullable BreachReply figures, @Nullable List<Sample> samples) {
    return new ReviewReply(
        review.number(),
        review.state(),
        BreachReply.check(review.breach()),
        review.openedAt(),
        review.endedAt(),
        review.decision(),
        figures,
        figures == null ? null : review.approvedIfOther().map(BreachReply::of).orElse(null),
        samples);
  }
}
