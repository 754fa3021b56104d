package dev.composite.config.value;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.value.Value.Decimal;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DecimalsTest {
  /** The same calculation as a fraction, of which nothing is cut. */
  private record Both(Decimal decimal, BigDecimal dividend, BigDecimal divisor) {
    Both plus(Both other) {
      return new Both(
          Decimals.add(decimal, other.decimal),
          dividend.multiply(other.divisor).add(other.dividend.multiply(divisor)),
          divisor.multiply(other.divisor));
    }

    Both times(Both other) {
      return new Both(
          Decimals.multiply(decimal, other.decimal),
          dividend.multiply(other.dividend),
          divisor.multiply(other.divisor));
    }

    Both over(Both other) {
      return new Both(
          Decimals.divide(decimal, other.decimal),
          dividend.multiply(other.divisor),
          divisor.multiply(other.dividend));
    }
  }

  private final Random random = new Random(1);

  @Test
  void randomCalculationsRoundAndCompareAsFractionsDo() {
    for (int round = 0; round < 20_000; round++) {
      Both result = calculation(3);
      assertThat(result.decimal.number().signum())
          .as("%s", result)
          .isEqualTo(result.dividend.signum() * result.divisor.signum());
      for (RoundingMode mode :
          List.of(RoundingMode.CEILING, RoundingMode.FLOOR, RoundingMode.HALF_UP)) {
        assertThat(result.decimal.number().setScale(2, mode))
            .as("%s", result)
            .isEqualTo(result.dividend.divide(result.divisor, 2, mode));
      }
    }
  }

  @Test
  void aQuotientThatAnotherCompositeHasPublishedIsKnownByItsLength() {
    Decimal hours = published("0.6666666666666666666666666666666667");
    assertThat(Decimals.multiply(hours, published("90")).text()).isEqualTo("60");
    assertThat(published("1.0000000000000000000000000000000000000001").isExact()).isTrue();
    assertThat(published("12345678901234567890.123456789012345678").isExact()).isTrue();
  }

  private static Decimal published(String numeral) {
    return (Decimal) Decimals.ofPublished(Value.of(new BigDecimal(numeral)));
  }

  private Both calculation(int depth) {
    if (depth == 0) {
      List<String> numerals = List.of("1", "-1", "2", "3", "-7", "12", "60", "90", "99.99", "1.19");
      BigDecimal number = new BigDecimal(numerals.get(random.nextInt(numerals.size())));
      return new Both(new Decimal(number), number, BigDecimal.ONE);
    }
    Both left = calculation(depth - 1);
    Both right = calculation(random.nextInt(depth));
    return switch (random.nextInt(right.dividend.signum() == 0 ? 2 : 3)) {
      case 0 -> left.plus(right);
      case 1 -> left.times(right);
      default -> left.over(right);
    };
  }
}
