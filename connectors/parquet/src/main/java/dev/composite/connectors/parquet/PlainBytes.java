package dev.composite.connectors.parquet;

import dev.composite.config.value.Texts;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Columns of bytes without a logical type. Old writers keep their strings in them. */
final class PlainBytes {
  private PlainBytes() {}

  /** Those whose every value is text, by identity: two structs may have equal columns. */
  static Set<PrimitiveType> thatAreText(ParquetFile file, MessageType projection) {
    Set<PrimitiveType> texts = Collections.newSetFromMap(new IdentityHashMap<>());
    for (ColumnDescriptor column : projection.getColumns()) {
      if (isPlain(column.getPrimitiveType())
          && file.rowGroups().stream().allMatch(group -> holdsOnlyText(group, column))) {
        texts.add(column.getPrimitiveType());
      }
    }
    return texts;
  }

  private static boolean isPlain(PrimitiveType type) {
    return type.getLogicalTypeAnnotation() == null
        && (type.getPrimitiveTypeName() == PrimitiveTypeName.BINARY
            || type.getPrimitiveTypeName() == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY);
  }

  private static boolean holdsOnlyText(PageReadStore group, ColumnDescriptor column) {
    PageReader pages = group.getPageReader(column);
    ColumnReader values = new ColumnReaderImpl(column, pages, new PrimitiveConverter() {}, null);
    for (long left = pages.getTotalValueCount(); left > 0; left--) {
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
}
