package dev.composite.config.gate;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Why a window waits for a person. It is stored as JSON. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "check")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Breach.Fanout.class, name = "fanout"),
  @JsonSubTypes.Type(value = Breach.Removal.class, name = "removal")
})
public sealed interface Breach {
  /** An approval covers a figure that has since grown by a quarter. */
  BigDecimal LEEWAY = new BigDecimal("1.25");

  /** Whether both are about the same check, and the same join. */
  boolean continues(Breach earlier);

  /** Whether a person who accepted the earlier one would not need to be asked again. */
  boolean staysWithin(Breach earlier);

  /**
   * The ratio check, the burst check, or both.
   *
   * @param keys those that multiply most or, in a burst, that have gained most
   */
  record Fanout(
      String join,
      long rows,
      String largestSource,
      long largestRows,
      BigDecimal ratio,
      BigDecimal threshold,
      List<Burst> bursts,
      List<MultiplyingKey> keys)
      implements Breach {
    public boolean exceedsRatio() {
      return ratio.compareTo(threshold) > 0;
    }

    /** The gain of the step that joins a source; zero unless it has tripped. */
    public long gainAt(String source) {
      return bursts.stream()
          .filter(burst -> burst.source().equals(source))
          .mapToLong(Burst::gain)
          .sum();
    }

    @Override
    public boolean continues(Breach earlier) {
      return earlier instanceof Fanout fanout && fanout.join.equals(join);
    }

    @Override
    public boolean staysWithin(Breach earlier) {
      return earlier instanceof Fanout fanout
          && continues(earlier)
          && bursts.stream()
              .allMatch(burst -> withinLeeway(burst.gain(), fanout.gainAt(burst.source())))
          && (!exceedsRatio()
              || (fanout.exceedsRatio() && ratio.compareTo(fanout.ratio.multiply(LEEWAY)) <= 0));
    }
  }

  /**
   * The multiplied rows that the step which joins a source has gained, and the rows that brought
   * them.
   */
  record Burst(String source, long gain, long arrivals) {}

  /**
   * Too many of the published rows would go.
   *
   * @param threshold null unless the share is what tripped
   * @param truncated the sources that have lost their beginning, if that is what tripped
   */
  record Removal(long removed, long rows, @Nullable BigDecimal threshold, List<String> truncated)
      implements Breach {
    @Override
    public boolean continues(Breach earlier) {
      return earlier instanceof Removal;
    }

    @Override
    public boolean staysWithin(Breach earlier) {
      return earlier instanceof Removal removal && withinLeeway(removed, removal.removed);
    }
  }

  private static boolean withinLeeway(long figure, long earlier) {
    return BigDecimal.valueOf(figure).compareTo(BigDecimal.valueOf(earlier).multiply(LEEWAY)) <= 0;
  }
}
