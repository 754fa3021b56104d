package dev.composite.operators.gate;

import dev.composite.config.gate.GateOutcome;
import dev.composite.config.table.TableState;
import dev.composite.config.value.Json;
import dev.composite.operators.codec.Codec;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;

/**
 * The monitor's decision on one cut through the dataflow.
 *
 * @param cut the id of the checkpoint that the cut is
 * @param replayed whether it was made before a restore, and so says nothing of the sources as they
 *     are now
 */
public record Verdict(
    long cut,
    boolean releasesRows,
    boolean releasesFindings,
    TableState state,
    GateOutcome outcome,
    boolean replayed) {
  /** A build has no checkpoints, and this one cut at its end. */
  public static final long END_OF_BUILD = Long.MAX_VALUE;

  public static final Codec<Verdict> FORMAT = new VerdictCodec();

  Verdict replay() {
    return new Verdict(cut, releasesRows, releasesFindings, state, outcome, true);
  }

  public static final class VerdictCodec implements Codec<Verdict> {
    @Override
    public void write(Verdict verdict, Packer packer) {
      packer.writeLong(verdict.cut);
      packer.writeBoolean(verdict.releasesRows);
      packer.writeBoolean(verdict.releasesFindings);
      packer.writeText(Json.write(verdict.state));
      packer.writeText(Json.write(verdict.outcome));
      packer.writeBoolean(verdict.replayed);
    }

    @Override
    public Verdict read(Unpacker unpacker) {
      return new Verdict(
          unpacker.readLong(),
          unpacker.readBoolean(),
          unpacker.readBoolean(),
          Json.read(unpacker.readText(), TableState.class),
          Json.read(unpacker.readText(), GateOutcome.class),
          unpacker.readBoolean());
    }
  }
}
