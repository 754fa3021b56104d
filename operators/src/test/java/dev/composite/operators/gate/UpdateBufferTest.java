package dev.composite.operators.gate;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.value.Texts;
import dev.composite.operators.flow.Batch;
import dev.composite.operators.flow.Update;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class UpdateBufferTest {
  private static final List<String> PIECES = List.of("\0", "a", "b", "abc", "é", "\uFFFD", "𝄞");

  @Test
  void eachKeyHasItsNetUpdateInTheOrderOfCodePoints() {
    Random random = new Random(1);
    UpdateBuffer buffer = new UpdateBuffer();
    Map<Update.Channel, Map<String, Update>> expected = new EnumMap<>(Update.Channel.class);
    for (int batch = 0; batch < 200; batch++) {
      Packer records = new Packer();
      for (int record = 0; record < 50; record++) {
        Update update = anyUpdate(random);
        Update.FORMAT.write(update, records);
        expected
            .computeIfAbsent(update.channel(), first -> new TreeMap<>(Texts::compareByCodePoint))
            .merge(update.key(), update, Update::then);
      }
      buffer.add(new Batch(0, 50, records.pack()));
    }

    Map<Update.Channel, Stream<Update>> net = buffer.drain();

    for (Update.Channel channel : Update.Channel.values()) {
      assertThat(net.get(channel).toList()).isEqualTo(List.copyOf(expected.get(channel).values()));
      assertThat(buffer.drain().get(channel)).isEmpty();
    }
    assertThat(buffer.bytes()).isZero();
  }

  private static Update anyUpdate(Random random) {
    String key =
        random.ints(random.nextInt(7), 0, PIECES.size()).mapToObj(PIECES::get).collect(joining());
    return new Update(
        random.nextBoolean() ? Update.Channel.ROWS : Update.Channel.FINDINGS,
        key,
        anyBytes(random),
        anyBytes(random));
  }

  private static Packed anyBytes(Random random) {
    byte[] bytes = new byte[random.nextInt(4)];
    random.nextBytes(bytes);
    return Packed.wrap(bytes);
  }
}
