package dev.composite.config.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ValueJsonTest {
  private static final List<String> NAMES = List.of("a", "ab", "b\"", "c\\", "é}", "d,:");
  private static final List<Value> VALUES =
      List.of(
          Value.EMPTY,
          Value.of("1"),
          Value.of(1),
          Value.of(10),
          Value.of(new BigDecimal("-0.25")),
          Value.of("x\",\"a\":"),
          Value.of("}\\"),
          Value.of("\n😀"),
          Value.TRUE,
          new Value.Date(LocalDate.of(2026, 1, 2)),
          new Value.Timestamp(Instant.EPOCH));

  private final Random random = new Random(1);

  @Test
  void cellsAreReadWithoutAParserAsWithOne() {
    for (int round = 0; round < 2_000; round++) {
      String json = anyObject();
      Map<String, Value> cells = new LinkedHashMap<>();
      ValueJson.forEachCell(json, cells::put);

      assertThat(cells).as(json).containsExactlyEntriesOf(ValueJson.parseObject(json));
      assertThat(ValueJson.parseNames(json)).as(json).containsExactlyElementsOf(cells.keySet());
    }
  }

  @Test
  void cellsDifferByTheirValuesInAnyOrderAndWhateverHasFailed() {
    for (int round = 0; round < 2_000; round++) {
      String one = anyObject();
      String other = anyObject();
      Map<String, Value> first = ValueJson.parseObject(one);
      Map<String, Value> second = ValueJson.parseObject(other);

      assertThat(ValueJson.differingNames(one, other))
          .as("%s and %s", one, other)
          .containsExactlyInAnyOrderElementsOf(
              NAMES.stream()
                  .filter(name -> !Objects.equals(first.get(name), second.get(name)))
                  .toList());
    }
  }

  private String anyObject() {
    List<String> names = new ArrayList<>(NAMES);
    if (random.nextBoolean()) {
      Collections.shuffle(names, random);
    }
    Map<String, Value> cells = new LinkedHashMap<>();
    for (String name : names.subList(0, random.nextInt(names.size() + 1))) {
      cells.put(name, VALUES.get(random.nextInt(VALUES.size())));
    }
    Map<String, String> failures = random.nextBoolean() ? Map.of() : Map.of("a", "],\"b\":{");
    return ValueJson.withFailures(ValueJson.object(cells), failures);
  }
}
