package dev.composite.connectors.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.composite.config.value.Texts;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * A file's footer and row groups. The library's own reader needs Hadoop, and holds a whole row
 * group in memory.
 */
final class ParquetFile {
  /** The footer's length, and then the four letters. */
  private static final int TAIL_BYTES = 8;

  private final SeekableByteChannel file;
  private final ParquetMetadata footer;

  ParquetFile(SeekableByteChannel file) throws IOException {
    this.file = file;
    long end = file.size() - TAIL_BYTES;
    byte[] tail = Channels.newInputStream(file.position(Math.max(0, end))).readNBytes(TAIL_BYTES);
    if (end < 0 || !new String(tail, UTF_8).endsWith("PAR1")) {
      throw new IOException("it is cut short, or encrypted, or of another format");
    }
    int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt();
    footer =
        new ParquetMetadataConverter()
            .readParquetMetadata(
                new BufferedInputStream(Channels.newInputStream(file.position(end - length))),
                ParquetMetadataConverter.NO_FILTER);
  }

  MessageType schema() {
    return footer.getFileMetaData().getSchema();
  }

  List<RowGroup> rowGroups() {
    return footer.getBlocks().stream()
        .filter(block -> block.getRowCount() > 0)
        .map(block -> new RowGroup(file, block))
        .toList();
  }

  /**
   * The columns of bytes without a logical type whose every value is text, as old writers keep
   * their strings. They are told apart by identity: two structs may have equal columns.
   */
  Set<PrimitiveType> plainTexts(MessageType projection) {
    Set<PrimitiveType> texts = Collections.newSetFromMap(new IdentityHashMap<>());
    for (ColumnDescriptor column : projection.getColumns()) {
      if (isPlain(column.getPrimitiveType())
          && rowGroups().stream().allMatch(group -> holdsOnlyText(group, column))) {
        texts.add(column.getPrimitiveType());
      }
    }
    return texts;
  }

  static ColumnReader valuesOf(PageReadStore group, ColumnDescriptor column) {
    return new ColumnReaderImpl(
        column, group.getPageReader(column), new PrimitiveConverter() {}, null);
  }

  private static boolean isPlain(PrimitiveType type) {
    return type.getLogicalTypeAnnotation() == null
        && (type.getPrimitiveTypeName() == PrimitiveTypeName.BINARY
            || type.getPrimitiveTypeName() == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY);
  }

  private static boolean holdsOnlyText(PageReadStore group, ColumnDescriptor column) {
    ColumnReader values = valuesOf(group, column);
    for (long left = group.getPageReader(column).getTotalValueCount(); left > 0; left--) {
      if (values.getCurrentDefinitionLevel() == column.getMaxDefinitionLevel()
          && !isText(values.getBinary().getBytes())) {
        return false;
      }
      values.consume();
    }
    return true;
  }

  private static boolean isText(byte[] bytes) {
    for (byte next : bytes) {
      if (next >= 0 && next < ' ' && next != '\t' && next != '\n' && next != '\r') {
        return false;
      }
    }
    return Texts.ofUtf8(bytes).isPresent();
  }

  record RowGroup(SeekableByteChannel file, BlockMetaData block) implements PageReadStore {
    @Override
    public PageReader getPageReader(ColumnDescriptor column) {
      return new Pages(
          file,
          block.getColumns().stream()
              .filter(chunk -> Arrays.equals(chunk.getPath().toArray(), column.getPath()))
              .findFirst()
              .orElseThrow());
    }

    @Override
    public long getRowCount() {
      return block.getRowCount();
    }
  }
}
