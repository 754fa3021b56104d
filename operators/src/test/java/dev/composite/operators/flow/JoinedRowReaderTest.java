package dev.composite.operators.flow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.plan.FieldRef;
import dev.composite.config.plan.Slot;
import dev.composite.config.value.Value;
import dev.composite.packed.Packed;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JoinedRowReaderTest {
  private static final List<Value> EVERY_KIND =
      List.of(
          Value.EMPTY,
          Value.of("text"),
          Value.of(-300),
          Value.of(new BigDecimal("1234567890123456789012.5")),
          new Value.Decimal(BigDecimal.ONE, new BigDecimal("0.1")),
          Value.TRUE,
          new Value.Date(LocalDate.of(2026, 1, 31)),
          new Value.StandIn(Value.of(1), "failed"),
          Value.of("last"));

  private final Packed joined =
      new JoinedRow.SourceRow(0, "1", EVERY_KIND)
          .pack()
          .concat(new JoinedRow.SourceRow(2, "7", EVERY_KIND).pack());

  @Test
  void aFieldIsReadPastAllThatIsNotWanted() {
    Slot last = new Slot(2, EVERY_KIND.size() - 1);

    JoinedRow row = JoinedRowReader.of(3, Stream.of(new FieldRef(List.of(last)))).read(joined);

    assertThat(row.sources()).isEqualTo(0b101);
    assertThat(row.value(last)).isEqualTo(Value.of("last"));
    assertThat(row.part(0)).isEqualTo(new JoinedRow.SourceRow(0, "", List.of()));
  }

  @Test
  void identitiesAreReadAlone() {
    assertThat(JoinedRowReader.ofIdentities(3).read(joined).parts())
        .containsExactly(
            new JoinedRow.SourceRow(0, "1", List.of()), new JoinedRow.SourceRow(2, "7", List.of()));
  }

  @Test
  void noRowTakesAnythingFromTheOneBeforeThatIsNotItsOwn() {
    Random random = new Random(1);
    JoinedRowReader reader = JoinedRowReader.ofAll(3);
    for (int round = 0; round < 5_000; round++) {
      Packed row = Packed.EMPTY;
      for (int source = 0; source < 3; source++) {
        List<Value> values = List.of(Value.of(random.nextInt(2)), Value.of(random.nextBoolean()));
        if (random.nextInt(4) > 0) {
          row = row.concat(new JoinedRow.SourceRow(source, "", values).pack());
        }
      }

      assertThat(reader.read(row).parts()).isEqualTo(JoinedRow.unpack(row).parts());
    }
  }
}
