package dev.composite.config.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys are stored by users and their apps, so these expectations never change. */
class KeysTest {
  @Test
  void keysAreJsonArraysThatKeepTypes() {
    List<Value> parts =
        List.of(
            Value.of("a\"\n é"),
            Value.of(new BigDecimal("1E+3")),
            Value.TRUE,
            Value.EMPTY,
            new Value.Date(LocalDate.of(2026, 1, 2)),
            new Value.Timestamp(Instant.EPOCH));
    String key = Keys.of(parts);
    assertThat(key)
        .isEqualTo(
            "[\"a\\\"\\n"
                + " é\",1000,true,null,{\"date\":\"2026-01-02\"},{\"timestamp\":\"1970-01-01T00:00:00Z\"}]");
    assertThat(ValueJson.parseArray(key)).isEqualTo(parts);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "é 𝄞", "a\"", "\"", "a\",\"b", "\\", "a\n", "]"})
  void aKeyOfOneTextIsWrittenAndReadAsAnyOther(String text) {
    String key = Keys.of(List.of(Value.of(text)));

    assertThat(key).isEqualTo(Json.write(List.of(text)));
    assertThat(ValueJson.parseArray(key)).containsExactly(Value.of(text));
  }

  @Test
  void aKeyPast200BytesIsPublishedAsItsHash() {
    String fits = Keys.of(List.of(Value.of("é".repeat(98))));
    assertThat(Keys.published(fits)).isEqualTo(fits);
    assertThat(Keys.published(Keys.of(List.of(Value.of("é".repeat(98) + "x")))))
        .isEqualTo("bad4b44557efcc561dcd4dc11f563e8770abc968fe10d2b730b1e6d4932a2376");
  }

  @Test
  void aContentHashIgnoresEmptyFields() {
    assertThat(
            Keys.contentHash(
                new TreeMap<>(Map.of("b", Value.of(2), "a", Value.of("1"), "c", Value.EMPTY))))
        .isEqualTo("d79684d992c6150eea853d790cdef25f");
  }

  @Test
  void coercionsNormalize() {
    assertThat(Coercion.STRING.normalize(Value.of("\u200B ITEM-Cafe\u0301\u00A0")))
        .isEqualTo(Value.of("item-café"));
    assertThat(Coercion.STRING.normalize(Value.of(new BigDecimal("1.50"))))
        .isEqualTo(Value.of("1.5"));
    assertThat(Coercion.STRING.normalize(Value.of(" "))).isEqualTo(Value.EMPTY);
    assertThat(
            Stream.of("001", "1.0", " 1 ", "+1e0").map(Value::of).map(Coercion.NUMERIC::normalize))
        .containsOnly(Value.of(1));
    assertThat(
            Stream.of("1,0", "١", "1e", "-", "1e1001")
                .map(Value::of)
                .map(Coercion.NUMERIC::normalize))
        .allMatch(Coercion.NUMERIC::rejects);
    assertThat(Coercion.EXACT.normalize(Value.of("1"))).isNotEqualTo(Value.of(1));
  }

  @Test
  void keysSortAsTheirBytesDo() {
    List<String> sorted =
        List.of("", "a", "ab", "b", "é", "\uD7FF", "\uE000", "\uFFFD", "😀", "😁");
    for (String one : sorted) {
      for (String other : sorted) {
        assertThat(Integer.signum(Texts.compareByCodePoint(one, other)))
            .isEqualTo(Integer.compare(sorted.indexOf(one), sorted.indexOf(other)));
      }
    }
  }
}
