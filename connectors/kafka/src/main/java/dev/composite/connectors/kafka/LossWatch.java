package dev.composite.connectors.kafka;

import dev.composite.config.plan.SourcePlan;
import dev.composite.operators.codec.PackedCodec;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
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
  private final ListState<Packed> state;

  /** Those of all readers, since partitions move when the parallelism changes. */
  private final Map<Integer, PartitionWatch> restored = new HashMap<>();

  private final Map<Integer, PartitionWatch> own = new HashMap<>();
  private final Set<String> logged = new HashSet<>();

  LossWatch(String id, SourcePlan source, OperatorStateStore store) throws Exception {
    this.id = id;
    this.source = source;
    state = store.getUnionListState(new ListStateDescriptor<>("watches", PackedCodec.SERIALIZER));
    for (Packed packed : state.get()) {
      Unpacker unpacker = packed.unpack();
      restored.merge(unpacker.readInt(), PartitionWatch.restore(unpacker), PartitionWatch::later);
    }
  }

  Optional<Edit> look(TopicEvent.Look look) {
    PartitionWatch watch = own.computeIfAbsent(look.partition(), partition -> begin(look));
    return watch.look(look).map(cause -> list("records", look.partition(), cause));
  }

  Optional<Edit> read(TopicEvent.Message message) {
    return Optional.ofNullable(own.get(message.partition()))
        .flatMap(watch -> watch.read(message.offset(), System.currentTimeMillis()))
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
  private PartitionWatch begin(TopicEvent.Look look) {
    long first = look.position() == 0 ? look.beginning() : look.position();
    PartitionWatch known = restored.get(look.partition());
    return known != null ? known : new PartitionWatch(restored.isEmpty() ? first : 0, look.at());
  }

  private Edit list(String what, int partition, String causeAndMend) {
    String place = what + " of " + source.origin().location() + " partition " + partition;
    if (logged.add(place)) {
      LOG.warn("{}: source {} may have missed {}. {}", id, source.alias(), place, causeAndMend);
    }
    return Edit.ofLoss(source.alias(), place, causeAndMend);
  }
}
