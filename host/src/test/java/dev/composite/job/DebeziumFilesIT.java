package dev.composite.job;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.table.ActivityCode;
import dev.composite.config.value.Value;
import dev.composite.store.activity.Activity;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Saved changelogs. The events are written with single quotes. */
class DebeziumFilesIT {
  private static final String SCHEMA =
      "'schema': {'fields': [{'field': 'after', 'fields': [%s]}]}"
          .formatted(
              """
              {'field': 'price', 'type': 'bytes', 'name': 'org.apache.kafka.connect.data.Decimal', \
              'parameters': {'scale': '2'}}, \
              {'field': 'until', 'type': 'int64', 'name': 'io.debezium.time.NanoTimestamp'}, \
              {'field': 'clock', 'type': 'int64', 'name': 'io.debezium.time.MicroTime'}\
              """);

  @TempDir private Path folder;

  @Test
  void aKeyThatMayBeAFillerRemovesOnlyARowThatAgrees() throws Exception {
    try (TestTable table = new TestTable(folder)) {
      Activity activity =
          build(
              table,
              "rename: {code: sku}, key: [sku]",
              """
              {'op': 'c', 'after': {'id': 1, 'code': 0}}
              {'op': 'd', 'before': {'id': 1, 'code': 0}}
              {'op': 'c', 'after': {'id': 2, 'code': 0}}
              {'op': 'c', 'after': {'id': 3, 'code': 7}}
              {'op': 'c', 'after': {'id': 4, 'code': 40}}
              {'op': 'd', 'before': {'id': 4, 'code': 0}}
              {'op': 'u', 'before': {'id': 4, 'code': 0}, 'after': {'id': 4, 'code': 40}}
              {'op': 'u', 'before': {'id': 4, 'code': 0}, 'after': {'id': 4, 'code': 41}}
              {'schema': {'fields': [{'field': 'before', 'fields': [{'field': 'code', 'default': 7}]}]}, \
              'payload': {'op': 'd', 'before': {'id': 4, 'code': 7}}}
              {'op': 'd', 'before': null}
              """);

      assertThat(rows(table)).containsExactlyInAnyOrder("2|0", "3|7", "4|40", "4|41");
      assertThat(activity.errors()).hasSize(1);
      Activity.Entry bad = activity.errors().get(0);
      assertThat(table.subjects(bad.topic()))
          .map(place -> place.replaceFirst(".* ", ""))
          .containsExactlyInAnyOrder("6", "8", "9", "10");
      assertThat(bad.samples()).allMatch(item -> item.detail().contains("REPLICA IDENTITY FULL"));
    }
  }

  @Test
  void truncatesAndFlattenedDeletesApplyAndUnavailableValuesStay() throws Exception {
    try (TestTable table = new TestTable(folder)) {
      Activity activity =
          build(
              table,
              "key: [id]",
              """
              {'op': 'c', 'after': {'id': 9, 'doc': 'truncated'}}
              {'op': 't'}
              {'op': 'c', 'after': {'id': 1, 'doc': 'long', 'tags': {'a': 'x', 'b': 'y'}}}
              {'op': 'u', 'before': {'id': 1}, 'after': {'id': 2, 'doc': '%1$s', 'tags': {'%1$s': '%1$s'}}}
              null
              {'id': 3, 'doc': 'deleted', '__deleted': 'false'}
              {'schema': {'type': 'struct'}, 'payload': {'id': 3, 'doc': '', '__deleted': true}}
              """
                  .formatted("__debezium_unavailable_value"));

      assertThat(table.rows())
          .singleElement()
          .satisfies(
              row ->
                  assertThat(row.values().stream().map(Value::text).filter(text -> !text.isEmpty()))
                      .containsExactly("2", "long", "x", "y"));
      assertThat(activity.errors()).isEmpty();
    }
  }

  @Test
  void aValueThatCannotBeDecodedCostsOnlyItsField() throws Exception {
    try (TestTable table = new TestTable(folder)) {
      Activity activity =
          build(
              table,
              "key: [id]",
              """
              {%1$s, 'payload': {'op': 'c', 'after': \
              {'id': 1, 'price': 'not base64', 'until': 0, 'clock': 86400000000}}}
              {%1$s, 'payload': {'op': 'c', 'after': \
              {'id': 2, 'price': 'BNI=', 'until': 9223372036854775807, 'clock': -90000500000}}}
              """
                  .formatted(SCHEMA));

      assertThat(rows(table))
          .containsExactlyInAnyOrder("1||1970-01-01T00:00:00Z|24:00:00", "2|12.34||-25:00:00.5");
      assertThat(activity.errors())
          .allMatch(error -> error.topic().code() == ActivityCode.EXPRESSION_ERROR)
          .map(error -> error.samples().get(0).detail())
          .satisfiesExactlyInAnyOrder(
              price -> assertThat(price).contains("`price`", "decimal.handling.mode"),
              until -> assertThat(until).contains("`until`", "infinity"));
    }
  }

  private static Activity build(TestTable table, String properties, String events)
      throws Exception {
    table.write("log.jsonl", events.replace('\'', '"'));
    table.define(
        "sources: [{alias: s, file: log.jsonl, format: debezium, %s}]\ncolumns: all\n"
            .formatted(properties));
    return table.build();
  }

  private static List<String> rows(TestTable table) {
    return table.rows().stream()
        .map(row -> row.values().stream().map(Value::text).collect(joining("|")))
        .toList();
  }
}
