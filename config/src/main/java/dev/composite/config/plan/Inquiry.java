package dev.composite.config.plan;

import static java.util.stream.Collectors.joining;

import dev.composite.config.value.Coercion;
import dev.composite.config.value.Keys;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.config.value.ValueJson;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A question about one row. Its plan sums nothing ahead of the join, and each source row carries
 * its place, so that all which is behind that row can be told.
 *
 * @param values the row's key values, or its row key
 * @param keepsLosses whether rows that a source or the join would leave out travel on
 * @param lacking null unless the one value is a join key that this source lacks
 */
public record Inquiry(List<String> values, boolean keepsLosses, @Nullable String lacking)
    implements Serializable {
  public Inquiry(List<String> values, boolean keepsLosses) {
    this(values, keepsLosses, null);
  }

  /** About the rows under a join key that a source lacks, as activity lists it. */
  public static Inquiry ofUnmatched(String source, String key) {
    return new Inquiry(List.of(key), true, source);
  }

  /** Whether a joined row, which has this row key, is asked about. */
  public boolean isAbout(String rowKey, SourceValues row, Plan plan) {
    if (lacking == null) {
      return isAbout(rowKey, plan.output());
    }
    int source = plan.aliases().indexOf(lacking);
    return plan.stages().stream()
        .filter(stage -> stage.sides().map(stage::source).anyMatch(side -> side == source))
        .anyMatch(stage -> stage.sides().anyMatch(side -> isListedAs(stage.keyOf(side, row))));
  }

  /** Whether a row may be asked about, at a stage whose key is the table's. */
  public boolean mayBeAbout(String key, Plan plan) {
    return lacking == null
        ? isAbout(key, plan.output())
        : plan.stages().size() > 1 || isListedAs(key);
  }

  private boolean isListedAs(String joinKey) {
    return values.equals(List.of(Keys.label(joinKey)));
  }

  /** Whether a row key is the one asked for. Without a declared key, its first values suffice. */
  private boolean isAbout(String rowKey, OutputPlan output) {
    if (values.equals(List.of(Keys.published(rowKey)))) {
      return true;
    }
    List<Value> parts = ValueJson.parseArray(rowKey);
    return (output.collapses() ? values.size() == parts.size() : values.size() <= parts.size())
        && IntStream.range(0, values.size())
            .allMatch(part -> isWrittenAs(part, parts.get(part), output));
  }

  /** The row key that the values most likely stand for, where no row tells it. */
  public String likelyKey(OutputPlan output) {
    if (namesARowKey()) {
      return values.get(0);
    }
    List<Value> parts = new ArrayList<>();
    for (int part = 0; part < values.size(); part++) {
      Coercion coercion =
          part < output.key().size() ? output.key().get(part).coercion() : Coercion.EXACT;
      parts.add(coercion.normalize(Value.of(values.get(part))));
    }
    return Keys.published(Keys.of(parts));
  }

  /**
   * Throws a {@link ValueException} if the values are too few or too many to be a key of the table.
   */
  public void check(Plan plan) {
    OutputPlan output = plan.output();
    if (namesARowKey()) {
      return;
    }
    if (output.total() && !values.isEmpty()) {
      throw new ValueException(plan.id() + " is a total, which has no key. Give no value.");
    }
    if (!output.key().isEmpty() && values.size() != output.key().size()) {
      String key =
          output.key().stream()
              .map(part -> output.columns().get(part.column()).name())
              .collect(joining(", "));
      throw new ValueException(
          "The key of %s is %s. Give one value for each, or a row key.".formatted(plan.id(), key));
    }
    if (!output.collapses() && values.isEmpty()) {
      throw new ValueException(
          "Give the row's key: the key of its source's row, or the `_key` that `rows --bookkeeping`"
              + " shows.");
    }
  }

  private boolean namesARowKey() {
    return values.size() == 1 && Keys.isPublished(values.get(0));
  }

  private boolean isWrittenAs(int part, Value value, OutputPlan output) {
    Coercion coercion =
        output.key().isEmpty() ? Coercion.STRING : output.key().get(part).coercion();
    String asked = coercion.normalize(Value.of(values.get(part))).text();
    return coercion.normalize(value).text().equals(asked);
  }
}
