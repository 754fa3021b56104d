package dev.composite.job.record;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.value.Value;
import dev.composite.connectors.formats.JsonObjects;
import dev.composite.spi.RawRecord;
import dev.composite.spi.connect.ConnectRows;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

class ConnectRowsTest {
  private static final String WRAPPER =
      """
      {"schema": {"type": "struct", "fields": [
        {"type": "bytes", "name": "org.apache.kafka.connect.data.Decimal",
         "parameters": {"scale": "3"}, "field": "price"},
        {"type": "int32", "name": "org.apache.kafka.connect.data.Date", "field": "day"}]},
       "payload": %s}
      """;

  private final ConnectRows rows = new ConnectRows(ZoneOffset.UTC);

  @Test
  void theRowComesOutDecoded() {
    RawRecord row = rows.open(parse(WRAPPER.formatted("{\"price\": \"MDk=\", \"day\": 20000}")));

    assertThat(row.fields().names()).containsExactly("price", "day");
    assertThat(row.values()).map(Value::text).containsExactly("12.345", "2024-10-04");
  }

  @Test
  void aValueThatCannotBeDecodedFailsAloneAndIsKeptSo() {
    RawRecord row = rows.open(parse(WRAPPER.formatted("{\"price\": \"*\", \"day\": 0}")));

    assertThat(row.value("day").text()).isEqualTo("1970-01-01");
    assertThat(row.value("price"))
        .isInstanceOfSatisfying(
            Value.Failure.class,
            failure -> assertThat(failure.cause()).contains("decimal.handling.mode=string"));
    assertThat(new KeptFields().read(KeptFields.write(row), row.place()).values())
        .isEqualTo(row.values());
  }

  @Test
  void aNullPayloadIsATombstone() {
    assertThat(rows.open(parse(WRAPPER.formatted("null"))).problem()).isEqualTo(RawRecord.NULL);
  }

  @Test
  void aRowThatOnlyHasSuchNamesStaysAsItIs() {
    RawRecord row = parse("{\"schema\": \"v2\", \"payload\": {\"id\": 1}}");

    assertThat(rows.open(row)).isSameAs(row);
  }

  private static RawRecord parse(String json) {
    return new JsonObjects().parse(json, () -> "line 1");
  }
}
