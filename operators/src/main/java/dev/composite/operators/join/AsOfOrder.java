package dev.composite.operators.join;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.StagePlan;
import dev.composite.config.value.Numbers;
import dev.composite.config.value.Times;
import dev.composite.config.value.Value;
import dev.composite.operators.codec.SortKey;
import dev.composite.operators.flow.JoinedRow;
import dev.composite.packed.Packed;
import dev.composite.packed.Unpacker;
import java.util.Arrays;

/**
 * How the rows of an {@code asOf} stage sort: by their moment, and then with the winner of a tie
 * first.
 */
record AsOfOrder(Plan plan, StagePlan.AsOf asOf) {
  // Values of different kinds never match, so that a mistyped date finds no rate.
  private static final int NUMBER = 1;
  private static final int TIME = 2;
  private static final int TEXT = 3;

  /** A packed row, and the start of its item, which all rows of its moment share. */
  record Placed(Packed moment, Packed item) {
    Packed row() {
      return rowOf(item);
    }
  }

  static Packed rowOf(Packed item) {
    return SortKey.payloadOf(item).readPacked();
  }

  static Packed momentOf(Packed item) {
    Unpacker payload = SortKey.payloadOf(item);
    payload.readPacked();
    return Packed.wrap(Arrays.copyOf(item.unwrap(), payload.readInt()));
  }

  static boolean areOfOneKind(Packed item, Packed other) {
    return item.unpack().readByte() == other.unpack().readByte();
  }

  Placed place(int side, Packed packed) {
    JoinedRow row = JoinedRow.unpack(packed);
    Value value = asOf.field(side).read(row);
    Value moment = Numbers.read(value) != null ? value : Times.asMoment(value, plan.zone());
    SortKey key = new SortKey(plan.zone());
    key.rank(kindOf(moment));
    key.ascending(moment);
    Packed prefix = key.prefix();
    key.rank(0); // Leaves room for a bound after all items of the moment.

    if (side > 0) {
      breakTie(row, key);
    }
    return new Placed(
        prefix,
        key.withPayload(
            payload -> {
              payload.writePacked(packed);
              payload.writeLong(prefix.size());
            }));
  }

  /** As among collapsed rows: the latest, and then the one whose copied values sort first. */
  private void breakTie(JoinedRow row, SortKey key) {
    plan.output()
        .recency()
        .forEach(field -> key.descending(Times.asMoment(field.read(row), plan.zone())));
    plan.output().picks().forEach(pick -> key.ascending(pick.evaluate(row, plan.zone())));
    row.parts().get(0).values().forEach(value -> key.ascending(Value.StandIn.shown(value)));
  }

  private static int kindOf(Value moment) {
    if (moment instanceof Value.Timestamp) {
      return TIME;
    }
    return Numbers.read(moment) == null ? TEXT : NUMBER;
  }
}
