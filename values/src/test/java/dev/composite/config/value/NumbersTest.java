package dev.composite.config.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NumbersTest {
  @Test
  void shortAndLongNumeralsAreReadAsJavaReadsThem() {
    Random random = new Random(1);
    for (int round = 0; round < 20_000; round++) {
      StringBuilder numeral = new StringBuilder("9");
      random.ints(random.nextInt(22), 0, 10).forEach(digit -> numeral.insert(0, digit));
      if (random.nextBoolean()) {
        numeral.insert(random.nextInt(numeral.length() + 1), '.');
      }

      assertThat(Numbers.read(Value.of(numeral.toString())))
          .isEqualTo(new BigDecimal(numeral.toString()));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {".", "1.2.3", "1,5", "1 2", "1e", "--1", "١"})
  void otherTextIsNoNumber(String text) {
    assertThat(Numbers.read(Value.of(text))).isNull();
  }

  @Test
  void zeroHasNoScale() {
    assertThat(Numbers.read(Value.of("0.00"))).isEqualTo(BigDecimal.ZERO);
  }
}
