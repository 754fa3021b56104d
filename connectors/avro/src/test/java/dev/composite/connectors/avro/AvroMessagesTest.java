package dev.composite.connectors.avro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueTree;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.RawRecord;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.avro.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AvroMessagesTest {
  private static final String ROW =
      "{'type':'record','name':'R','fields':[{'name':'n','type':%s}]}";

  private FakeRegistry fake;
  private AvroMessages messages;

  @BeforeEach
  void start() throws IOException {
    fake = new FakeRegistry();
    Registry registry =
        new Registry(
            new NamedConnection("bus", null, ""), fake.url(), "app", FakeRegistry.PASSWORD);
    messages = new AvroMessages(() -> registry, ZoneOffset.UTC);
  }

  @AfterEach
  void stop() {
    fake.close();
  }

  @Test
  void aMessageThatIsAtFaultIsABadRecord() {
    String row = ROW.formatted("'int'");
    assertThat(read(message(row, 2)).value("n")).isEqualTo(Value.of(1));
    assertThat(read(message(row)).problem()).contains("cut short");
    assertThat(read(message(row, 2, 2)).problem()).contains("longer than");
    assertThat(read(message("'int'", 2)).problem()).isEqualTo("it is not an Avro record");
    assertThat(read(message("'null'")).problem()).isEqualTo(RawRecord.NULL);
    assertThat(read(new byte[] {'{', '}'}).problem()).contains("remove `format`");
  }

  @Test
  void aRegistryThatIsDownIsNoFaultOfTheMessage() {
    byte[] message = message(ROW.formatted("'int'"), 2);
    fake.isDown = true;
    assertThatThrownBy(() -> read(message)).isInstanceOf(ConnectorException.class);

    fake.isDown = false;
    assertThat(read(message).problem()).isNull();
  }

  @Test
  void aKeyIsTextOnlyIfItIsAvro() {
    assertThat(messages.text(message(ROW.formatted("'int'"), 2), null)).contains("{\"n\":1}");
    assertThat(messages.text(message("'int'", 2), null)).contains("1");
    assertThat(messages.text(new byte[] {'k'}, null)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"90, 01:30:00", "1440, 24:00:00", "1830, 30:30:00", "-90, -01:30:00"})
  void aTimeMayLieOutsideTheDayAsInMySql(long minutes, String time) {
    Schema micros = Schema.create(Schema.Type.LONG);
    micros.addProp("connect.name", "io.debezium.time.MicroTime");

    assertThat(ValueTree.cell(new Datums(ZoneOffset.UTC).tree(minutes * 60_000_000, micros)))
        .isEqualTo(Value.of(time));
  }

  @Test
  void aTimeInARepeatedHourIsTheFirstAsInJson() {
    Datums london = new Datums(ZoneId.of("Europe/London"));
    Schema millis = Schema.create(Schema.Type.LONG);
    millis.addProp("connect.name", "io.debezium.time.Timestamp");
    long onTheClock = Instant.parse("2024-10-27T01:30:00Z").toEpochMilli();

    assertThat(ValueTree.cell(london.tree(onTheClock, millis)))
        .isEqualTo(new Value.Timestamp(Instant.parse("2024-10-27T00:30:00Z")));
  }

  private RawRecord read(byte[] message) {
    return messages.record(message, null, () -> "offset 0");
  }

  private byte[] message(String schema, int... datum) {
    return FakeRegistry.message(fake.add("s", schema.replace('\'', '"'), List.of()), datum);
  }
}
