package dev.composite.console.export;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.composite.config.gate.Breach;
import dev.composite.config.gate.MultiplyingKey;
import dev.composite.store.Activity;
import dev.composite.store.BreachSentences;
import dev.composite.store.Review;
import dev.composite.store.SampleChange;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** A review for programs. Properties may be added, and are never renamed or removed. */
public final class ReviewJson {
  private ReviewJson() {}

  public static ObjectNode of(String id, Activity activity, Optional<Review> review) {
    ObjectNode json =
        JsonNodeFactory.instance.objectNode().put("id", id).put("status", activity.status().name());
    return json.set("review", review.map(ReviewJson::whole).orElse(null));
  }

  public static ObjectNode whole(Review review) {
    ObjectNode json = brief(review);
    json.setAll(figures(review.breach()));
    return json.set("samples", samples(review.samples()));
  }

  static ObjectNode brief(Review review) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("id", review.number())
        .put("state", review.state())
        .put("check", check(review.breach()))
        .put("openedAt", review.openedAt().toString());
    json.put("endedAt", Objects.toString(review.endedAt(), null));
    Review.Decision decision = review.decision();
    if (decision == null) {
      json.putNull("decision");
    } else {
      json.putObject("decision")
          .put("ruling", decision.ruling().name())
          .put("by", decision.by())
          .put("time", decision.time().toString())
          .put("reason", decision.reason());
    }
    return json;
  }

  static ObjectNode figures(Breach breach) {
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("check", check(breach))
            .put("message", String.join(" ", BreachSentences.explain(breach)));
    if (breach instanceof Breach.Fanout fanout) {
      json.put("fanoutRatio", plain(fanout.ratio()))
          .put("threshold", plain(fanout.threshold()))
          .put("rows", fanout.rows());
      json.putObject("largestSource")
          .put("source", fanout.largestSource())
          .put("rows", fanout.largestRows());
      ArrayNode bursts = json.putArray("bursts");
      fanout
          .bursts()
          .forEach(
              burst ->
                  bursts
                      .addObject()
                      .put("source", burst.source())
                      .put("gain", burst.gain())
                      .put("arrivals", burst.arrivals()));
      ArrayNode keys = json.putArray("keys");
      fanout.keys().forEach(key -> describe(key, keys.addObject()));
    } else if (breach instanceof Breach.Removal removal) {
      json.put("removed", removal.removed())
          .put("rows", removal.rows())
          .put("threshold", removal.threshold());
      removal.truncated().forEach(json.putArray("truncatedSources")::add);
    }
    return json;
  }

  static ArrayNode samples(List<SampleChange> changes) {
    ArrayNode list = JsonNodeFactory.instance.arrayNode();
    for (SampleChange change : changes) {
      ObjectNode json = list.addObject().put("op", change.operation()).put("key", change.key());
      json.putPOJO("before", change.before()).putPOJO("after", change.after());
      change.contributingSources().forEach(json.putArray("contributingSources")::add);
    }
    return list;
  }

  /** Without trailing zeros, and never with an exponent. */
  static BigDecimal plain(BigDecimal number) {
    BigDecimal stripped = number.stripTrailingZeros();
    return stripped.setScale(Math.max(0, stripped.scale()), RoundingMode.UNNECESSARY);
  }

  private static void describe(MultiplyingKey key, ObjectNode json) {
    json.put("key", key.key())
        .put("leftSource", key.leftSource().isEmpty() ? null : key.leftSource())
        .put("leftRows", key.leftRows());
    json.put("rightSource", key.rightSource())
        .put("rightRows", key.rightRows())
        .put("rows", key.joinedRows())
        .put("message", key.explain());
  }

  private static String check(Breach breach) {
    if (breach instanceof Breach.Fanout fanout) {
      return fanout.exceedsRatio() ? "FANOUT" : "BURST";
    }
    return "REMOVAL";
  }
}
