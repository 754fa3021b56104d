package dev.composite.config.plan;

import dev.composite.config.definition.JoinDefinition;
import dev.composite.config.value.Coercion;
import dev.composite.config.value.Keys;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One link of the join chain: consecutive sources that match on the same key. Side 0 is the rows so
 * far, and each step adds a side.
 *
 * @param leftKey where the rows so far have each part of the key
 * @param leftSource the source that the rows so far stand for in notes
 * @param leftUnique whether side 0 is a source that must not repeat a key
 * @param hasTableKey whether the key is also the table's key, part for part
 */
public record StagePlan(
    List<Coercion> coercions,
    List<FieldRef> leftKey,
    int leftSource,
    boolean leftUnique,
    List<JoinStep> steps,
    boolean hasTableKey,
    @Nullable AsOf asOf)
    implements Serializable {

  /**
   * Of the one step's rows under a key, only the latest that is not after a row so far matches it.
   */
  public record AsOf(Slot moment, Slot since) implements Serializable {
    public FieldRef field(int side) {
      return new FieldRef(List.of(side == 0 ? moment : since));
    }
  }

  /**
   * One source being joined.
   *
   * @param declared the type, unless an inquiry has the join keep what it would lose
   * @param anchors for each part of the key, a bit for each side that this source is matched with
   */
  public record JoinStep(
      int source,
      JoinDefinition.JoinType type,
      JoinDefinition.JoinType declared,
      List<FieldRef> key,
      List<Long> anchors,
      boolean unique)
      implements Serializable {}

  public int sideCount() {
    return steps.size() + 1;
  }

  IntStream sides() {
    return IntStream.range(0, sideCount());
  }

  public int source(int side) {
    return side == 0 ? leftSource : steps.get(side - 1).source();
  }

  public List<FieldRef> key(int side) {
    return side == 0 ? leftKey : steps.get(side - 1).key();
  }

  /** A side's key in a joined row. */
  String keyOf(int side, SourceValues row) {
    return Keys.of(
        IntStream.range(0, coercions.size())
            .mapToObj(part -> coercions.get(part).normalize(key(side).get(part).read(row)))
            .toList());
  }

  /** The key, and then what an {@code asOf} compares. */
  public List<FieldRef> matchedFields(int side) {
    return asOf == null
        ? key(side)
        : Stream.concat(key(side).stream(), Stream.of(asOf.field(side))).toList();
  }

  public boolean isUnique(int side) {
    return side == 0 ? leftUnique : steps.get(side - 1).unique();
  }
}
