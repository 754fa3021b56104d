package dev.composite.job.publish;

import dev.composite.config.plan.Plan;
import dev.composite.flink.OperatorContext;
import dev.composite.operators.codec.PackedCodec;
import dev.composite.operators.runtime.ResendRequest;
import dev.composite.operators.runtime.StateOwner;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import dev.composite.store.Catalog;
import dev.composite.store.JobScope;
import dev.composite.store.StoreException;
import dev.composite.store.StoredComposite;
import dev.composite.store.log.Blocks;
import dev.composite.store.publish.Publisher;
import dev.composite.store.publish.Restores;
import java.util.List;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.runtime.state.StateInitializationContext;

/**
 * The writer's state: how far the store had been written at each checkpoint. A job sends only
 * changes, so it must never go on with a store that lacks some of the earlier ones.
 *
 * <p>If the store and the checkpoint do not agree, every operator sends its state again, and no
 * target is sent anything until the job has caught up.
 */
final class RestoreGuard {
  private final ListState<Packed> marks;

  /** Throws if the job must restart first. */
  RestoreGuard(
      OperatorContext<?> writer,
      StateInitializationContext context,
      JobScope job,
      Plan plan,
      UncommittedSegments segments)
      throws Exception {
    StateOwner.Restore start =
        new StateOwner(plan.id(), plan.fingerprint(), job.runId()).claim(writer, context);
    long restoredCut = context.getRestoredCheckpointId().orElse(0);
    marks =
        context
            .getOperatorStateStore()
            .getListState(new ListStateDescriptor<>("written", PackedCodec.SERIALIZER));
    if (start != StateOwner.Restore.RESUMED) {
      segments.clear();
      // The run may have published already, so its start in the catalog does not cover this.
      job.update(Catalog::expectWholeTable);
      Restores.foldOrDropTheLog(job);
    }
    ResendRequest resend = new ResendRequest(writer, plan.id());
    for (Packed packed : marks.get()) {
      Unpacker unpacker = packed.unpack();
      Publisher.Mark mark = new Publisher.Mark(unpacker.readLong(), unpacker.readLong());
      StoredComposite table = job.read((handle, found) -> found);
      if (start != StateOwner.Restore.RESUMED) {
        if (Restores.lacks(table, mark) || resend.isDemanded(restoredCut)) {
          Restores.begin(job, mark);
        }
      } else if (!Restores.continues(table, mark, restoredCut) || !hasAll(job, table, segments)) {
        resend.demand(restoredCut);
        throw table.damage().isEmpty()
            ? StoreException.restored()
            : new StoreException(table.damage(), null);
      }
    }
  }

  void remember(Publisher.Mark mark) throws Exception {
    Packer packer = new Packer();
    packer.writeLong(mark.writtenAt());
    packer.writeLong(mark.lastCut());
    marks.update(List.of(packer.pack()));
  }

  /** Whether the store has what the gate had appended, and no commit has had. */
  private static boolean hasAll(JobScope job, StoredComposite table, UncommittedSegments segments) {
    segments.takeUpTo(table.run().lastCut());
    return job.read(
        (handle, same) ->
            segments.list().stream().allMatch(new Blocks(handle, table.tableId())::hasAllOf));
  }
}
