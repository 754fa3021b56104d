package dev.composite.operators.join;

import dev.composite.config.plan.StagePlan;
import dev.composite.config.value.Coercion;
import dev.composite.config.value.Keys;
import dev.composite.config.value.Numbers;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueJson;
import dev.composite.operators.codec.KeyedCodec;
import dev.composite.operators.flow.SubtaskCounts.Sum;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.util.OutputTag;

/**
 * A join key as another coercion would have it, and the sides that the real key had before and
 * after a change.
 *
 * @param sum which coercion it is
 */
public record NearKey(int stage, Sum sum, String key, long sidesBefore, long sidesAfter) {
  public static final NearKeyCodec FORMAT = new NearKeyCodec();
  public static final TypeInformation<NearKey> TYPE = FORMAT.typeInformation(NearKey.class);
  public static final OutputTag<NearKey> SIDE_OUTPUT = new OutputTag<>("near keys", TYPE);

  /** One for each coercion that matches more than the stage's own. */
  static List<NearKey> of(int index, StagePlan stage, String key, long before, long after) {
    List<Value> parts = ValueJson.parseArray(key);
    List<NearKey> near = new ArrayList<>(2);
    if (stage.coercions().contains(Coercion.EXACT)) {
      String asString = under(Coercion.STRING, parts);
      near.add(new NearKey(index, Sum.NEAR_MISSES_AS_STRING, asString, before, after));
    }
    IntPredicate isUncoercedNumber =
        part ->
            stage.coercions().get(part) != Coercion.NUMERIC
                && Numbers.read(parts.get(part)) != null;
    if (IntStream.range(0, parts.size()).anyMatch(isUncoercedNumber)) {
      String asNumeric = under(Coercion.NUMERIC, parts);
      near.add(new NearKey(index, Sum.NEAR_MISSES_AS_NUMERIC, asNumeric, before, after));
    }
    return near;
  }

  /** Keys that would match have the same route. */
  public String route() {
    return stage + "/" + sum + "/" + key;
  }

  private static String under(Coercion coercion, List<Value> parts) {
    return Keys.of(parts.stream().map(coercion::normalize).toList());
  }

  public static final class NearKeyCodec implements KeyedCodec<NearKey> {

    @Override
    public void write(NearKey near, Packer packer) {
      packer.writeText(near.route());
      packer.writeLong(near.stage);
      packer.writeText(near.sum.name());
      packer.writeText(near.key);
      packer.writeLong(near.sidesBefore);
      packer.writeLong(near.sidesAfter);
    }

    @Override
    public NearKey readAfter(String route, Unpacker unpacker) {
      return new NearKey(
          unpacker.readInt(),
          Sum.valueOf(unpacker.readText()),
          unpacker.readText(),
          unpacker.readLong(),
          unpacker.readLong());
    }
  }
}
