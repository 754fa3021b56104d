package dev.composite.cli;

import static java.util.Objects.requireNonNullElse;

import dev.composite.cli.process.ExitStatus;
import dev.composite.host.workspace.ReplicationSlots;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "slots",
    description = "Lists the slots and publications that jobs have made in the sources' databases.")
final class SlotsCommand extends WorkspaceCommand {
  @Option(names = "--drop", paramLabel = "NAME", description = "Drop this one, if no job reads it.")
  private @Nullable String toDrop;

  @Override
  boolean needsADefinition() {
    return false;
  }

  @Override
  int run(Invocation invocation) {
    ReplicationSlots slots = new ReplicationSlots(invocation.host(), invocation.workspace());
    boolean allAnswered =
        slots.listOrDrop(toDrop, slot -> invocation.print(slot, () -> List.of(sentence(slot))));
    return allAnswered ? ExitStatus.DONE : ExitStatus.FAILED;
  }

  private static String sentence(ReplicationSlots.SlotReport slot) {
    String name = "`%s`: %s".formatted(slot.connection(), slot.name());
    return slot.dropped()
        ? name + " is dropped."
        : "%s is of %s, is %s, and keeps %s MB of log."
            .formatted(
                name,
                requireNonNullElse(slot.composite(), "no composite in this store"),
                slot.inUse() ? "being read" : "not being read",
                slot.retainedBytes() >> 20);
  }
}
