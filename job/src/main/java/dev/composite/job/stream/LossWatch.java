package dev.composite.job.stream;

import dev.composite.config.plan.SourcePlan;
import dev.composite.operators.codec.PackedCodec;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import dev.composite.spi.flink.StreamEvent.KeyedMessage;
import dev.composite.spi.flink.StreamEvent.PartitionStatus;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches one reader's partitions, and lists what they may have lost as {@code RECORDS_LOST}. */
final class LossWatch {
  private static final Logger LOG = LoggerFactory.getLogger(LossWatch.class);

  private final String id;
  private final SourcePlan source;
  private final Clock clock;
  private final ListState<Packed> state;

  /** Those of all readers, since partitions move when the parallelism changes. */
  private final Map<Integer, PartitionWatch> restored = new HashMap<>();

  private final Map<Integer, PartitionWatch> own = new HashMap<>();
  private final Set<String> logged = new HashSet<>();

  LossWatch(String id, SourcePlan source, Clock clock, OperatorStateStore store) throws Exception {
    this.id = id;
    this.source = source;
    this.clock = clock;
    state = store.getUnionListState(new ListStateDescriptor<>("watches", PackedCodec.SERIALIZER));
    for (Packed packed : state.get()) {
      Unpacker unpacker = packed.unpack();
      restored.merge(unpacker.readInt(), PartitionWatch.restore(unpacker), PartitionWatch::later);
    }
  }

  Optional<Mutation> see(PartitionStatus status) {
    PartitionWatch watch = own.computeIfAbsent(status.partition(), partition -> begin(status));
    return watch.see(status).map(cause -> list("records", status.partition(), cause));
  }

  Optional<Mutation> read(KeyedMessage message) {
    return Optional.ofNullable(own.get(message.partition()))
        .flatMap(watch -> watch.read(message.offset(), clock.millis()))
        .map(cause -> list("tombstones", message.partition(), cause));
  }

  /** While the brokers are down, no reader has been told which partitions are its own. */
  void snapshot() throws Exception {
    List<Packed> watches = new ArrayList<>();
    (own.isEmpty() ? restored : own)
        .forEach(
            (partition, watch) -> {
              Packer packer = new Packer();
              packer.writeLong(partition);
              watch.write(packer);
              watches.add(packer.pack());
            });
    state.update(watches);
  }

  /**
   * A partition that was added while the job was stopped should be read from its very start. Any
   * other whose position is zero is read from wherever it begins.
   */
  private PartitionWatch begin(PartitionStatus status) {
    long first = status.position() == 0 ? status.beginning() : status.position();
    PartitionWatch known = restored.get(status.partition());
    return known != null ? known : new PartitionWatch(restored.isEmpty() ? first : 0, status.at());
  }

  private Mutation list(String what, int partition, String causeAndMend) {
    String place = what + " of " + source.origin().location() + " partition " + partition;
    if (logged.add(place)) {
      LOG.warn("{}: source {} may have missed {}. {}", id, source.alias(), place, causeAndMend);
    }
    return Mutation.ofLoss(source.alias(), place, causeAndMend);
  }
}
