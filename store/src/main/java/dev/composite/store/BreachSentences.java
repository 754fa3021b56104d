package dev.composite.store;

import dev.composite.config.gate.Breach;
import dev.composite.config.value.Texts;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Says why changes are held. */
public final class BreachSentences {
  private BreachSentences() {}

  /** The figures that tripped, without the keys. */
  public static List<String> explain(Breach breach) {
    List<String> sentences = new ArrayList<>();
    if (breach instanceof Breach.Fanout fanout) {
      fanout
          .bursts()
          .forEach(
              burst ->
                  sentences.add(
                      "Joining `%s` has gained %s from only %s, which is a burst: at least `fanoutBurstRows`, and more than %s for each."
                          .formatted(
                              burst.source(),
                              Texts.count(burst.gain(), "multiplied row"),
                              Texts.count(burst.arrivals(), "new row"),
                              figure(fanout.threshold()))));
      sentences.add(
          "The table would have %s, %s times the %s of its largest source, `%s`."
                  .formatted(
                      Texts.count(fanout.rows(), "row"),
                      figure(fanout.ratio()),
                      Texts.count(fanout.largestRows(), "row"),
                      fanout.largestSource())
              + (fanout.exceedsRatio()
                  ? " The threshold is " + figure(fanout.threshold()) + "."
                  : ""));
    } else if (breach instanceof Breach.Removal removal) {
      BigDecimal threshold = removal.threshold();
      sentences.add(
          String.format(
                  Locale.ROOT,
                  "%,d of %s would be removed.",
                  removal.removed(),
                  Texts.count(removal.rows(), "published row"))
              + (threshold == null
                  ? ""
                  : " The threshold is " + figure(threshold.movePointRight(2)) + "%."));
      removal
          .truncated()
          .forEach(
              source ->
                  sentences.add(
                      "The topic of `"
                          + source
                          + "` has lost its beginning to retention, so rows may be missing only"
                          + " because their records have expired."));
    }
    return sentences;
  }

  /**
   * A ratio as people read it. It is rounded up, so that one past its threshold does not look equal
   * to it.
   */
  public static String figure(BigDecimal ratio) {
    return ratio.setScale(2, RoundingMode.UP).stripTrailingZeros().toPlainString();
  }
}
