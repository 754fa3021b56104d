package dev.composite.bench;

import dev.composite.config.value.Value;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.typeutils.RowTypeInfo;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/**
 * One source's keyed upserts: a load, and then changes. Each subtask makes those of its own ids, so
 * every contender gets the same in the same order.
 *
 * @param type of a row, whose first field is its id
 */
record Feed(String name, RowTypeInfo type, long rows, long changes, Maker load, Maker change)
    implements Serializable {
  /** Of a hundred rows, 30 are updated and 5 removed. */
  private static final int CHANGES_IN_A_HUNDRED = 35;

  private static final int REMOVALS_IN_A_HUNDRED = 5;

  /**
   * Makes the row with an id, or the change with a number. Either leaves the subtask's index when
   * it is divided by the parallelism.
   */
  interface Maker extends Serializable {
    Row make(long number, SplittableRandom random);
  }

  /** Its changes go to rows at random. */
  static Feed of(String name, RowTypeInfo type, long rows, Maker row) {
    return new Feed(
        name,
        type,
        rows,
        rows * CHANGES_IN_A_HUNDRED / 100,
        row,
        (number, random) -> {
          long id =
              random.nextLong(rows / Setup.PARALLELISM) * Setup.PARALLELISM
                  + number % Setup.PARALLELISM;
          return random.nextInt(CHANGES_IN_A_HUNDRED) < REMOVALS_IN_A_HUNDRED
              ? removal(id, type)
              : row.make(id, random);
        });
  }

  static List<Value> valuesOf(Row row) {
    List<Value> values = new ArrayList<>(row.getArity());
    for (int field = 0; field < row.getArity(); field++) {
      values.add(
          row.getField(field) instanceof Long number
              ? Value.of(number)
              : Value.of(Objects.toString(row.getField(field), "")));
    }
    return values;
  }

  /** It has no before image. */
  static Row removal(long id, RowTypeInfo type) {
    Row removal = Row.withPositions(RowKind.DELETE, type.getArity());
    removal.setField(0, id);
    return removal;
  }

  /** Each field is a name, and a star if it is text. All others are whole numbers. */
  static RowTypeInfo type(String... fields) {
    return new RowTypeInfo(
        Stream.of(fields)
            .map(field -> field.endsWith("*") ? Types.STRING : Types.LONG)
            .toArray(TypeInformation<?>[]::new),
        Stream.of(fields).map(field -> field.replace("*", "")).toArray(String[]::new));
  }

  long loadOf(int subtask) {
    return share(rows, subtask);
  }

  Iterator<Row> of(int subtask) {
    SplittableRandom random = new SplittableRandom(31L * name.hashCode() + subtask);
    long loaded = loadOf(subtask);
    return LongStream.range(0, loaded + share(changes, subtask))
        .mapToObj(
            index -> {
              Row row =
                  (index < loaded ? load : change)
                      .make(
                          (index < loaded ? index : index - loaded) * Setup.PARALLELISM + subtask,
                          random);
              row.setKind(row.getKind() == RowKind.DELETE ? RowKind.DELETE : RowKind.UPDATE_AFTER);
              return row;
            })
        .iterator();
  }

  private static long share(long count, int subtask) {
    return (count + Setup.PARALLELISM - 1 - subtask) / Setup.PARALLELISM;
  }
}
