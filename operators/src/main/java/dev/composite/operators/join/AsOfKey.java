package dev.composite.operators.join;

import static java.util.Objects.requireNonNull;

import dev.composite.operators.flow.Change;
import dev.composite.operators.state.Bag;
import dev.composite.operators.state.KeyState;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Both sides of an {@code asOf} under one key, each in the order of its moments. A row on the left
 * meets one version on the right. A change on the right touches only the rows that it covers.
 */
final class AsOfKey {
  /** After a moment, it sorts after all items of that moment. Alone, it sorts after all items. */
  private static final Packed PAST = Packed.wrap(new byte[] {(byte) 0xFF});

  private final AsOfOrder order;
  private final boolean keepsUncovered;
  private final Bag rows;
  private final Bag versions;
  private long rowCount;

  /** The rows that no version covers. */
  private long uncovered;

  /** The versions beyond the first of each moment. */
  private long ties;

  AsOfKey(AsOfOrder order, boolean keepsUncovered, KeyState state, Unpacker unpacker) {
    this.order = order;
    this.keepsUncovered = keepsUncovered;
    rows = Bag.ofRows(state, unpacker);
    versions = Bag.ofRows(state, unpacker);
    rowCount = unpacker.readLong();
    uncovered = unpacker.readLong();
    ties = unpacker.readLong();
  }

  void write(Packer packer) {
    rows.write(packer);
    versions.write(packer);
    packer.writeLong(rowCount);
    packer.writeLong(uncovered);
    packer.writeLong(ties);
  }

  /** The right side lacks the key for as long as any row is not covered. */
  KeyFindings.Sides sides() {
    return new KeyFindings.Sides(
        (rowCount > 0 ? 1 : 0) | (uncovered == 0 && !versions.isEmpty() ? 2 : 0),
        (rowCount > 1 ? 1 : 0) | (ties > 0 ? 2 : 0));
  }

  /**
   * Rows that go are not joined again, and rows that come are joined once. New versions come latest
   * first and old ones go earliest first, so that none takes over rows only to hand them on.
   */
  void apply(List<Change> changes, JoinKey.JoinedRows joined) {
    NavigableMap<AsOfOrder.Placed, Integer> left = netOf(changes, 0);
    NavigableMap<AsOfOrder.Placed, Integer> right = netOf(changes, 1);
    forEach(left, -1, (row, weight) -> changeRow(row, weight, joined));
    forEach(right.descendingMap(), 1, (version, weight) -> changeVersion(version, weight, joined));
    forEach(right, -1, (version, weight) -> changeVersion(version, weight, joined));
    forEach(left, 1, (row, weight) -> changeRow(row, weight, joined));
  }

  private NavigableMap<AsOfOrder.Placed, Integer> netOf(List<Change> changes, int side) {
    NavigableMap<AsOfOrder.Placed, Integer> net =
        new TreeMap<>(Comparator.comparing(AsOfOrder.Placed::item));
    for (Change change : changes) {
      if (change.side() == side) {
        net.merge(order.place(side, requireNonNull(change.row())), change.weight(), Integer::sum);
      }
    }
    return net;
  }

  private static void forEach(
      Map<AsOfOrder.Placed, Integer> net, int sign, BiConsumer<AsOfOrder.Placed, Integer> action) {
    net.forEach(
        (placed, weight) -> {
          if (Integer.signum(weight) == sign) {
            action.accept(placed, weight);
          }
        });
  }

  private void changeRow(AsOfOrder.Placed row, int weight, JoinKey.JoinedRows joined) {
    int appeared = rows.add(row.item(), weight);
    if (appeared != 0) {
      rowCount += appeared;
      emit(row.row(), versionAt(row.moment()), appeared, joined);
    }
  }

  private void changeVersion(AsOfOrder.Placed version, int weight, JoinKey.JoinedRows joined) {
    Packed moment = version.moment();
    Packed before = versionAt(moment);
    int appeared = versions.add(version.item(), weight);
    Packed after = versionAt(moment);
    Packed rival = appeared > 0 ? before : after;
    ties += rival != null && rival.startsWith(moment) ? appeared : 0;
    if (Objects.equals(before, after)) {
      return;
    }
    Packed next = versions.ceiling(moment.concat(PAST));
    Packed end = next == null ? PAST : AsOfOrder.momentOf(next);
    rows.visitFrom(
        moment,
        item -> {
          boolean covered = item.compareTo(end) < 0 && AsOfOrder.areOfOneKind(item, moment);
          if (covered) {
            emit(AsOfOrder.rowOf(item), before, -1, joined);
            emit(AsOfOrder.rowOf(item), after, 1, joined);
          }
          return covered;
        });
  }

  /** The winner among the latest versions that are not after a moment. */
  private @Nullable Packed versionAt(Packed moment) {
    Packed latest = versions.lower(moment.concat(PAST));
    if (latest == null || !AsOfOrder.areOfOneKind(latest, moment)) {
      return null;
    }
    return versions.higher(AsOfOrder.momentOf(latest));
  }

  private void emit(Packed row, @Nullable Packed version, int weight, JoinKey.JoinedRows joined) {
    if (version != null) {
      joined.add(row.concat(AsOfOrder.rowOf(version)), weight);
      return;
    }
    uncovered += weight;
    if (keepsUncovered) {
      joined.add(row, weight);
    }
  }
}
