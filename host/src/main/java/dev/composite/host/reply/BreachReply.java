package dev.composite.host.reply;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.composite.config.gate.Breach;
import dev.composite.config.gate.MultiplyingKey;
import dev.composite.config.gate.Shrinkage;
import dev.composite.config.value.Numbers;
import dev.composite.store.reviews.BreachSentences;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Why changes are held: the figures of a join that multiplies, or else those of a removal. */
record BreachReply(
    String message,
    long rows,
    @Nullable BigDecimal threshold,
    @JsonUnwrapped @Nullable OfJoin join,
    @JsonUnwrapped @Nullable OfRemoval removal) {
  record OfJoin(
      BigDecimal fanoutRatio, Largest largestSource, List<Breach.Burst> bursts, List<Key> keys) {}

  record OfRemoval(long removed, List<String> truncatedSources, List<Shrunk> shrunk) {}

  /** The source is null for the table. */
  record Shrunk(@Nullable String source, long before, long after) {
    Shrunk(Shrinkage shrunk) {
      this(orNull(shrunk.source()), shrunk.before(), shrunk.after());
    }
  }

  record Largest(String source, long rows) {}

  record Key(
      String key,
      @Nullable String leftSource,
      long leftRows,
      String rightSource,
      long rightRows,
      long rows,
      String message) {
    Key(MultiplyingKey key) {
      this(
          key.key(),
          orNull(key.leftSource()),
          key.leftRows(),
          key.rightSource(),
          key.rightRows(),
          key.joinedRows(),
          key.explain());
    }
  }

  static BreachReply of(Breach breach) {
    String message = String.join(" ", BreachSentences.explain(breach));
    if (breach instanceof Breach.Removal removal) {
      List<Shrunk> shrunk = removal.shrunk().stream().map(Shrunk::new).toList();
      OfRemoval figures = new OfRemoval(removal.removed(), removal.truncated(), shrunk);
      return new BreachReply(message, removal.rows(), removal.threshold(), null, figures);
    }
    Breach.Fanout fanout = (Breach.Fanout) breach;
    Largest largest = new Largest(fanout.largestSource(), fanout.largestRows());
    List<Key> keys = fanout.keys().stream().map(Key::new).toList();
    OfJoin figures = new OfJoin(Numbers.plain(fanout.ratio()), largest, fanout.bursts(), keys);
    return new BreachReply(
        message, fanout.rows(), Numbers.plain(fanout.threshold()), figures, null);
  }

  static String check(Breach breach) {
    if (breach instanceof Breach.Fanout fanout) {
      return fanout.exceedsRatio() ? "FANOUT" : "BURST";
    }
    return "REMOVAL";
  }

  private static @Nullable String orNull(String source) {
    return source.isEmpty() ? null : source;
  }
}
