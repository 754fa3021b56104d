package dev.composite.operators.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.packed.Packed;
import java.io.IOException;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.StreamMap;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.Test;

class StateFormatTest {
  @Test
  void packedStateOfEveryReleasedFormatIsTakenAsItIs() throws IOException {
    for (int format = 5; format <= StateFormat.CURRENT; format++) {
      assertThat(
              PackedCodec.SERIALIZER
                  .snapshotConfiguration()
                  .resolveSchemaCompatibility(snapshotOf(format))
                  .isCompatibleAsIs())
          .isTrue();
    }
  }

  @Test
  void anyOtherFormatIsRefused() {
    assertThatThrownBy(() -> snapshotOf(StateFormat.CURRENT + 1))
        .hasMessageContainingAll("a newer version", "Use the version that wrote it");
    assertThatThrownBy(() -> snapshotOf(4)).hasMessageContaining("an older version");
  }

  @Test
  void anOperatorHearsOfOlderStateOnlyUntilItsNextCheckpoint() throws Exception {
    Claimant fresh = new Claimant();
    checkpoint(fresh, null);
    assertThat(fresh.format).isEqualTo(StateFormat.CURRENT);

    OperatorSubtaskState unmarked = checkpoint(new StreamMap<>(text -> text), null);
    Claimant upgraded = new Claimant();
    OperatorSubtaskState marked = checkpoint(upgraded, unmarked);
    assertThat(upgraded.format).isEqualTo(5);

    Claimant resumed = new Claimant();
    checkpoint(resumed, marked);
    assertThat(resumed.format).isEqualTo(StateFormat.CURRENT);
  }

  private static TypeSerializerSnapshot<Packed> snapshotOf(int format) throws IOException {
    DataOutputSerializer stored = new DataOutputSerializer(64);
    stored.writeUTF("dev.composite.operators.codec.CodecSerializer$Snapshot");
    stored.writeInt(format);
    stored.writeUTF("dev.composite.operators.codec.PackedCodec");
    return TypeSerializerSnapshot.readVersionedSnapshot(
        new DataInputDeserializer(stored.getCopyOfBuffer()),
        StateFormatTest.class.getClassLoader());
  }

  private static OperatorSubtaskState checkpoint(
      StreamMap<String, String> operator, OperatorSubtaskState restored) throws Exception {
    try (OneInputStreamOperatorTestHarness<String, String> harness =
        new OneInputStreamOperatorTestHarness<>(operator)) {
      harness.initializeState(restored);
      harness.open();
      return harness.snapshot(1, 0);
    }
  }

  private static final class Claimant extends StreamMap<String, String> {
    private int format;

    Claimant() {
      super(text -> text);
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
      format = StateFormat.claim(context);
    }
  }
}
