package dev.composite.connectors.parquet;

import static dev.composite.connectors.parquet.OneColumnFile.column;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.plan.Origin;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Value;
import dev.composite.spi.RawRecord;
import dev.composite.spi.RecordSink;
import dev.composite.spi.SourceFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.Float16Type;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.UUIDType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;

class ParquetFormatTest implements RecordSink {
  private final List<String> cells = new ArrayList<>();
  private Map<String, FieldType> types;

  @Test
  void halfPrecisionNumbersAreNumbers() throws IOException {
    SchemaElement half = fixed(2).setLogicalType(LogicalType.FLOAT16(new Float16Type()));
    assertThat(read(half, "003e", "00b8", "ff7b", "0100", "007c", "007e"))
        .containsExactly("1.5", "-0.5", "65504", "0.000000059604645", "Infinity", "NaN");
    assertThat(types).isEmpty();
  }

  @Test
  void plainBytesAreTextOnlyIfTheirWholeColumnIs() throws IOException {
    assertThat(read(column(Type.BYTE_ARRAY), "41424344", "5a6fc3ab0a"))
        .containsExactly("ABCD", "Zoë\n");
    assertThat(read(column(Type.BYTE_ARRAY), "41424344", "ff")).containsExactly("QUJDRA==", "/w==");
    assertThat(read(fixed(2), "4142", "0102")).containsExactly("QUI=", "AQI=");
    assertThat(read(column(Type.BYTE_ARRAY).setConverted_type(ConvertedType.BSON), "0500000000"))
        .containsExactly("BQAAAAA=");
  }

  @Test
  void aStringThatIsNotUtf8IsABadRecord() throws IOException {
    assertThat(read(column(Type.BYTE_ARRAY).setConverted_type(ConvertedType.UTF8), "e9", "4100"))
        .containsExactly("a.parquet row 1: `v` is not UTF-8 text; export it again", "A\0");
  }

  @Test
  void unsignedNumbersAndOldTimesKeepTheirMeaning() throws IOException {
    assertThat(read(column(Type.INT32).setConverted_type(ConvertedType.UINT_32), "ffffffff"))
        .containsExactly("4294967295");
    assertThat(read(column(Type.INT64).setConverted_type(ConvertedType.UINT_64), "ff".repeat(8)))
        .containsExactly("18446744073709551615");
    assertThat(read(column(Type.INT96), "00ca9a3b000000008c3d2500"))
        .containsExactly("1970-01-01T00:00:01Z");
    assertThat(read(column(Type.INT32).setConverted_type(ConvertedType.TIME_MILLIS), "61ea0000"))
        .containsExactly("00:01:00.001");
    assertThat(read(fixed(16).setLogicalType(LogicalType.UUID(new UUIDType())), "f0".repeat(16)))
        .containsExactly("f0f0f0f0-f0f0-f0f0-f0f0-f0f0f0f0f0f0");
    assertThat(
            read(fixed(12).setConverted_type(ConvertedType.INTERVAL), "010000000200000000c87e9a"))
        .containsExactly("P1M2DT720H");
  }

  @Test
  void lz4IsReadWithHadoopsFramesAndWithout() throws IOException {
    UnaryOperator<byte[]> block = page -> ByteBuffer.allocate(5).put((byte) 0x40).put(page).array();
    UnaryOperator<byte[]> framed =
        page -> ByteBuffer.allocate(13).putInt(4).putInt(5).put(block.apply(page)).array();
    for (UnaryOperator<byte[]> packing : List.of(framed, block)) {
      assertThat(
              read(
                  new OneColumnFile(column(Type.INT32), CompressionCodec.LZ4, packing)
                      .of("2a000000")))
          .containsExactly("42");
    }
  }

  @Test
  void theListsAndMapsOfOldWritersAreRead() {
    String schema =
        """
        message row {
          required group hive (MAP_KEY_VALUE) { repeated group map { required int32 key; optional int32 value; } }
          required group keys (MAP) { repeated group key_value { required int32 key; } }
          required group nested (LIST) { repeated group inner (LIST) { repeated int32 item; } }
        }
        """;
    ColumnSelection columns =
        new ColumnSelection(MessageTypeParser.parseMessageType(schema), field -> true);
    Group row = new SimpleGroup(columns.projection());
    row.addGroup("hive").addGroup("map").append("key", 1).append("value", 2);
    row.addGroup("keys").addGroup("key_value").append("key", 3);
    row.addGroup("nested").addGroup("inner").append("item", 4).append("item", 5);
    assertThat(List.of(columns.valuesOf(row, new ParquetValues(ZoneOffset.UTC, type -> true))))
        .map(Value::text)
        .containsExactly("{\"1\":2}", "{\"3\":null}", "[[4,5]]");
  }

  @Override
  public void header(String source, FieldNames fields, Map<String, FieldType> declared) {
    types = declared;
  }

  @Override
  public boolean record(RawRecord record) {
    return cells.add(
        record.problem() == null
            ? record.value("v").text()
            : record.place().get() + ": " + record.problem());
  }

  private static SchemaElement fixed(int length) {
    return column(Type.FIXED_LEN_BYTE_ARRAY).setType_length(length);
  }

  private List<String> read(SchemaElement column, String... valuesInHex) throws IOException {
    return read(new OneColumnFile(column).of(valuesInHex));
  }

  private List<String> read(byte[] content) throws IOException {
    cells.clear();
    new ParquetFormat()
        .read(
            new SourceFile("a.parquet", Instant.EPOCH, "", () -> new ByteArrayInputStream(content)),
            new Origin.Reading(
                false, false, null, false, false, null, null, Set.of(), ZoneOffset.UTC),
            this);
    return cells;
  }
}
