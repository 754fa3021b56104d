package dev.composite.connectors.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/** Writes what DuckDB cannot: a required column of any type, with each value in a row group. */
record OneColumnFile(SchemaElement column, CompressionCodec codec, UnaryOperator<byte[]> packing) {
  private static final byte[] MAGIC = "PAR1".getBytes(UTF_8);

  OneColumnFile(SchemaElement column) {
    this(column, CompressionCodec.UNCOMPRESSED, UnaryOperator.identity());
  }

  static SchemaElement column(Type type) {
    return new SchemaElement("v").setType(type).setRepetition_type(FieldRepetitionType.REQUIRED);
  }

  byte[] of(String... valuesInHex) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    file.write(MAGIC);
    List<RowGroup> groups = new ArrayList<>();
    for (String value : valuesInHex) {
      groups.add(writeGroup(file, plain(HexFormat.of().parseHex(value))));
    }
    int footer = file.size();
    List<SchemaElement> schema = List.of(new SchemaElement("row").setNum_children(1), column);
    Util.writeFileMetaData(new FileMetaData(1, schema, groups.size(), groups), file);
    file.write(BytesUtils.intToBytes(file.size() - footer));
    file.write(MAGIC);
    return file.toByteArray();
  }

  private byte[] plain(byte[] value) throws IOException {
    ByteArrayOutputStream page = new ByteArrayOutputStream();
    if (column.getType() == Type.BYTE_ARRAY) {
      page.write(BytesUtils.intToBytes(value.length));
    }
    page.write(value);
    return page.toByteArray();
  }

  private RowGroup writeGroup(ByteArrayOutputStream file, byte[] page) throws IOException {
    int start = file.size();
    byte[] packed = packing.apply(page);
    Util.writePageHeader(
        new PageHeader(PageType.DATA_PAGE, page.length, packed.length)
            .setData_page_header(new DataPageHeader(1, Encoding.PLAIN, Encoding.RLE, Encoding.RLE)),
        file);
    file.write(packed);
    int size = file.size() - start;
    ColumnMetaData chunk =
        new ColumnMetaData(
            column.getType(), List.of(Encoding.PLAIN), List.of("v"), codec, 1, size, size, start);
    return new RowGroup(List.of(new ColumnChunk(start).setMeta_data(chunk)), size, 1);
  }
}
