package dev.composite.job.stream;

import dev.composite.job.stream.Mutation.Effect;
import dev.composite.operators.codec.PackedCodec;
import dev.composite.operators.runtime.Initializer;
import dev.composite.operators.runtime.Ports;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;

/**
 * Keyed by the row, for Debezium events that are routed by their message key. A key can pass from
 * one message key to another, as when two rows swap theirs, and their mutations arrive in any
 * order. So each message key holds a claim until it gives the key up, and the latest claim is the
 * row. That one is remembered, or else the key's last removal by key.
 *
 * <p>A database's log has one order, so its claims need no stamps and are kept otherwise.
 */
public final class RowClaims extends MutationFunction {
  private static final long serialVersionUID = 1;

  /** The claims but the latest, by route. While keys are unique, there is none for long. */
  private transient MapState<String, Packed> rivals;

  @Initializer
  @Override
  public void connect(Ports<Mutation> connected) {
    super.connect(connected);
    rivals =
        ports
            .state()
            .getMapState(new MapStateDescriptor<>("rivals", Types.STRING, PackedCodec.TYPE));
  }

  @Override
  public String keyOf(Mutation mutation) {
    return mutation.key();
  }

  @Override
  void apply(Mutation mutation) throws Exception {
    if (!mutation.isByMessageKey()) {
      ports.emit(mutation);
      return;
    }
    Packed recalled = recall(mutation.key());
    RouteClaim latest = recalled == null ? null : RouteClaim.unpack(recalled);
    RouteClaim claim = new RouteClaim(Stamp.of(mutation), mutation.content());
    boolean isHeld = latest != null && latest.stamp.hasRow();
    boolean isOutdated = latest != null && claim.stamp.isBefore(latest.stamp);
    if (latest != null && isHeld && !latest.route().equals(mutation.route())) {
      contest(mutation, claim, latest);
    } else if (claim.stamp.hasRow()) {
      if (!isOutdated) {
        publish(mutation, claim);
      }
    } else if (isHeld) {
      handOver(mutation);
    } else if (mutation.effect() == Effect.REMOVAL_BY_KEY && !isOutdated) {
      rememberRemoval(claim.pack());
    }
  }

  /** Another route has the latest claim. */
  private void contest(Mutation mutation, RouteClaim claim, RouteClaim latest) throws Exception {
    ports.selectKey(mutation.key());
    boolean wasRival = rivals.contains(mutation.route());
    rivals.remove(mutation.route());
    boolean isLatest = !claim.stamp.isBefore(latest.stamp);
    if (claim.stamp.hasRow()) {
      RouteClaim loser = isLatest ? latest : claim;
      rivals.put(loser.route(), loser.pack());
      if (isLatest) {
        publish(mutation, claim);
      }
    } else if (mutation.effect() == Effect.REMOVAL_BY_KEY && isLatest && !wasRival) {
      rivals.clear();
      rememberRemoval(claim.pack());
      ports.emit(mutation.removing(mutation.key()));
    }
  }

  /** The latest claim is given up, and the next latest takes its place. */
  private void handOver(Mutation mutation) throws Exception {
    ports.selectKey(mutation.key());
    RouteClaim next = null;
    for (Packed packed : rivals.values()) {
      RouteClaim rival = RouteClaim.unpack(packed);
      if (next == null || next.stamp.isBefore(rival.stamp)) {
        next = rival;
      }
    }
    if (next == null) {
      remember(null);
      ports.emit(mutation.removing(mutation.key()));
    } else {
      rivals.remove(next.route());
      publish(mutation, next);
    }
  }

  private void publish(Mutation mutation, RouteClaim claim) {
    remember(claim.pack());
    ports.emit(mutation.resolvedTo(mutation.key(), claim.content));
  }

  private record RouteClaim(Stamp stamp, Packed content) {
    String route() {
      return stamp.route();
    }

    Packed pack() {
      Packer packer = stamp.write(new Packer());
      packer.writePacked(content);
      return packer.pack();
    }

    static RouteClaim unpack(Packed packed) {
      Unpacker unpacker = packed.unpack();
      return new RouteClaim(Stamp.read(unpacker), unpacker.readPacked());
    }
  }
}
