package dev.composite.store.reviews;

import dev.composite.config.gate.Baseline;
import dev.composite.config.table.ActivityCode;
import dev.composite.store.Store;
import dev.composite.store.StoredComposite;
import java.util.Optional;
import java.util.OptionalLong;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reviews, for those who read them and decide them. */
public record Reviews(Store store) {
  private static final Logger LOG = LoggerFactory.getLogger(Reviews.class);

  /** The review with a number or, without one, the review that is holding changes. */
  public Optional<Review> find(String id, OptionalLong number) {
    return store.read(id, (handle, table) -> find(handle, table, number)).flatMap(found -> found);
  }

  public Baseline baseline(String id) {
    return store.read(id, Reviews::baseline).orElse(Baseline.NONE);
  }

  private static Baseline baseline(Handle handle, StoredComposite table) {
    Review open = new ReviewLog(handle, table.tableId()).open().orElse(null);
    Baseline.OpenReview review =
        open == null
            ? null
            : new Baseline.OpenReview(
                open.number(), open.breach(), open.is(Review.Ruling.APPROVED));
    return new Baseline(table.state().counts(), table.approvedRatio(), review);
  }

  /**
   * Answers one pending review, or approves a rejected one that is named by its number. Otherwise
   * it throws a {@link RefusedDecisionException}. A job learns of it at its next window.
   */
  public Review decide(
      String id, OptionalLong number, Review.Ruling ruling, String by, String reason) {
    try {
      Review decided = record(id, number, ruling, by, reason);
      LOG.info("{}: review {} is {} by {}", id, decided.number(), ruling, by);
      return decided;
    } catch (RefusedDecisionException refused) {
      LOG.warn("{}: the decision of {} is refused. {}", id, by, refused.getMessage());
      throw refused;
    }
  }

  private Review record(
      String id, OptionalLong number, Review.Ruling ruling, String by, String reason) {
    return store.write(
        handle -> {
          StoredComposite composite = store.lock(handle, id).orElseThrow(() -> absent(id, number));
          if (ruling == Review.Ruling.APPROVED
              && composite.state().lists(ActivityCode.JOIN_FANOUT_EXCEEDED)) {
            throw new RefusedDecisionException(
                id
                    + " is past its row cap, which cannot be approved. Mend the keys that its"
                    + " activity lists, or raise `gate.fanoutRowCap`.");
          }
          Review review = find(handle, composite, number).orElseThrow(() -> absent(id, number));
          boolean overturns =
              number.isPresent()
                  && review.isOpen()
                  && review.is(Review.Ruling.REJECTED)
                  && ruling == Review.Ruling.APPROVED;
          if (!overturns) {
            refuseUnlessPending(id, review);
          }
          ReviewLog log = new ReviewLog(handle, composite.tableId());
          log.decide(
              review.number(), new Review.Decision(ruling, by, store.clock().instant(), reason));
          if (ruling == Review.Ruling.APPROVED) {
            log.replaceFigures(review.number(), review.breach());
          }
          handle.execute(
              "UPDATE composites SET revision = revision + 1 WHERE table_id = ?",
              composite.tableId());
          return log.find(review.number()).orElseThrow();
        });
  }

  private static Optional<Review> find(
      Handle handle, StoredComposite composite, OptionalLong number) {
    ReviewLog log = new ReviewLog(handle, composite.tableId());
    return number.isPresent() ? log.find(number.getAsLong()) : log.open();
  }

  private static void refuseUnlessPending(String id, Review review) {
    String name = "Review " + review.number() + " of " + id;
    Review.Ending ending = review.ending();
    Review.Decision decision = review.decision();
    if (ending != null) {
      throw new RefusedDecisionException(
          name
              + " has closed: "
              + switch (ending) {
                case RELEASED -> "it was approved, and nothing is held any more.";
                case MENDED -> "the data or the definition was mended.";
                case SUPERSEDED ->
                    "what is held has changed, and a later review took its place. Look at that"
                        + " one.";
              });
    }
    if (decision != null) {
      throw new RefusedDecisionException(
          name
              + switch (decision.ruling()) {
                case APPROVED -> " has been approved by " + decision.by() + " already.";
                case REJECTED ->
                    " has been rejected by %s. Its changes stay held until the data is mended. To approve it after all, name it: `--review %s`."
                        .formatted(decision.by(), review.number());
              });
    }
  }

  private static RefusedDecisionException absent(String id, OptionalLong number) {
    return new RefusedDecisionException(
        number.isPresent()
            ? id + " has no review " + number.getAsLong() + "."
            : id + " has nothing waiting for review.");
  }
}
