package dev.composite.operators.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.value.Value;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PackingTest {
  private static final List<Value> IN_ORDER =
      List.of(
          number("-1e1000"),
          Value.of("-10"),
          number("-1.25"),
          number("-1.2"),
          number("-0.001"),
          number("0"),
          Value.of(" 0.05"),
          number("1.2"),
          Value.of("1.25"),
          Value.of("007"),
          number("10"),
          number("12345678901234567890.5"),
          Value.of(" "),
          Value.of("1,5"),
          new Value.Date(LocalDate.of(2026, 1, 1)),
          new Value.Timestamp(Instant.parse("2026-01-01T00:00:00Z")),
          new Value.Timestamp(Instant.parse("2026-01-01T00:00:00.5Z")),
          Value.of("Z"),
          Value.of("a"),
          Value.of("a\0"),
          Value.of("ab"),
          Value.FALSE,
          Value.TRUE,
          Value.of("\uFFFD"),
          Value.of("😀"),
          Value.EMPTY);

  @Test
  void sortKeysOrderNumbersThenTextThenEmpty() {
    assertThat(sortedBy(SortKey::ascending)).isEqualTo(IN_ORDER);
  }

  @Test
  void descendingKeysKeepEmptyLast() {
    List<Value> expected = new ArrayList<>(IN_ORDER);
    Collections.reverse(expected.subList(0, expected.size() - 1));
    assertThat(sortedBy(SortKey::descending)).isEqualTo(expected);
  }

  @Test
  void randomNumbersSortByValueAndAreReadBack() {
    Random random = new Random(1);
    List<Value> numbers =
        Stream.generate(
                () ->
                    new BigDecimal(
                        new BigInteger(random.nextInt(80), random)
                            .multiply(BigInteger.valueOf(random.nextInt(3) - 1)),
                        random.nextBoolean() ? random.nextInt(-3, 4) : random.nextInt(-300, 300)))
            .limit(20_000)
            .sorted()
            .map(Value::of)
            .toList();
    assertThat(sortedAlone(numbers)).isEqualTo(numbers);
  }

  @Test
  void equalNumbersSortByTheirSpelling() {
    List<Value> spellings =
        List.of(
            Value.of(" 1"),
            Value.of("01"),
            number("1"),
            Value.of("1"),
            Value.of("1.0"),
            Value.of("1.00"));
    assertThat(sortedAlone(spellings)).isEqualTo(spellings);
    assertThat(sortedAlone(IN_ORDER)).isEqualTo(IN_ORDER);
  }

  @Test
  void timestampsSortAsMomentsAmongDatesAndOtherTextAndStayAsWritten() {
    List<Value> times =
        List.of(
            Value.of("0000-01-01T00:00+14:00"),
            Value.of("1969-12-31T23:59:59.9Z"),
            Value.of("1970-01-01T00:00Z"),
            Value.of("2026-03"),
            Value.of("2026-03-01"),
            Value.of("2026-03-01 at noon"),
            Value.of("2026-03-01T25:00"),
            Value.of("2026-03-01 00:30"),
            Value.of("2026-02-28T23:45:00Z"),
            new Value.Timestamp(Instant.parse("2026-03-01T08:00:00Z")),
            Value.of("2026-03-01T08:00:00Z"),
            Value.of("2026-03-01T10:00:00+02:00"),
            Value.of(" 2026-03-01 09:15 "),
            Value.of("2026-03-01T09:30:00Z"),
            Value.of("2026-03-01T09:30:00.000000001Z"),
            Value.of("2026-03-01T09:30:00.500Z"),
            Value.of("2026-03-01 05:00:00-05"),
            Value.of("2026-03-02T01:00:00+0530"),
            new Value.Date(LocalDate.of(2026, 3, 2)),
            Value.of("9999-12-31"),
            Value.of("9999-12-31T23:59:59"),
            Value.of("9999-12-31T23:59:59-05:00"),
            new Value.Timestamp(OffsetDateTime.MAX.toInstant()),
            Value.of("never"));
    assertThat(sortedAlone(times, ZoneId.of("Europe/Oslo"))).isEqualTo(times);
  }

  /** There, at one minute past midnight on 7 November 2010, the clocks went back an hour. */
  @Test
  void momentsKeepTheirOrderWhereTheDateGoesBack() {
    Instant start = Instant.parse("2010-11-07T02:00:00Z");
    List<Value> moments =
        IntStream.range(0, 240)
            .mapToObj(step -> Value.of(start.plusSeconds(30L * step).toString()))
            .toList();
    assertThat(sortedAlone(moments, ZoneId.of("America/St_Johns"))).isEqualTo(moments);
  }

  /**
   * These bytes are in users' checkpoints. Changing them needs a new state format and a migration.
   */
  @Test
  void valuesKeepTheirBytes() {
    List<Value> values =
        List.of(
            Value.EMPTY,
            Value.of("é"),
            number("-1.50"),
            number("1e3"),
            number("100000000000000000001"),
            Value.TRUE,
            new Value.Date(LocalDate.ofEpochDay(64)),
            new Value.Timestamp(Instant.ofEpochSecond(1, 2)),
            new Value.Failure("x"));
    Packer packer = new Packer();
    packer.writeValues(values);
    assertThat(packer.pack())
        .hasToString(
            "12"
                + "00"
                + "0104c3a9"
                + "02041d"
                + "020b02"
                + "020212056bc75e2d63100001"
                + "04"
                + "058001"
                + "060204"
                + "070278");
    assertThat(packer.pack().unpack().readValues()).isEqualTo(values);
  }

  private static List<Value> sortedBy(BiConsumer<SortKey, Value> order) {
    List<Packed> packed = new ArrayList<>();
    for (Value value : IN_ORDER) {
      SortKey key = new SortKey(ZoneOffset.UTC);
      order.accept(key, value);
      packed.add(key.withPayload(packer -> packer.writeValue(value)));
    }
    Collections.shuffle(packed, new Random(1));
    return packed.stream().sorted().map(item -> SortKey.payloadOf(item).readValue()).toList();
  }

  private static List<Value> sortedAlone(List<Value> values) {
    return sortedAlone(values, ZoneOffset.UTC);
  }

  private static List<Value> sortedAlone(List<Value> values, ZoneId zone) {
    List<Value> shuffled = new ArrayList<>(values);
    Collections.shuffle(shuffled, new Random(1));
    return shuffled.stream()
        .map(value -> SortKey.of(value, zone))
        .sorted()
        .map(SortKey::valueOf)
        .toList();
  }

  private static Value number(String numeral) {
    return Value.of(new BigDecimal(numeral));
  }

  @Test
  void aTextOfAnyLengthAndScriptIsItsLengthAndItsUtf8() {
    for (String letter : List.of("a", "\u007F", "\u0080", "é", "\u0141", "𝄞")) {
      for (int length = 0; length < 70; length++) {
        String text = "a".repeat(length) + letter;
        Packer expected = new Packer();
        expected.writePacked(Packed.wrap(text.getBytes(UTF_8)));
        Packer packer = new Packer();
        packer.writeText(text);

        assertThat(packer.pack()).isEqualTo(expected.pack());
      }
    }
  }
}
