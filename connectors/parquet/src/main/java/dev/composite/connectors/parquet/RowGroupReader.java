package dev.composite.connectors.parquet;

import dev.composite.config.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** The rows of one row group. Only nested columns need the library to assemble a record. */
final class RowGroupReader {
  private record FlatColumn(int position, PrimitiveType type, ColumnReader values) {
    boolean hasValue() {
      return values.getCurrentDefinitionLevel() == values.getDescriptor().getMaxDefinitionLevel();
    }

    /** To skip a value that has been read does nothing. */
    void moveOn() {
      if (hasValue()) {
        values.skip();
      }
      values.consume();
    }
  }

  private final ColumnSelection selection;
  private final ParquetValues reader;
  private final List<FlatColumn> columns = new ArrayList<>();
  private final @Nullable RecordReader<Group> records;

  RowGroupReader(PageReadStore rowGroup, ColumnSelection selection, ParquetValues reader) {
    this.selection = selection;
    this.reader = reader;
    for (Map.Entry<Integer, PrimitiveType> flat : selection.flat().entrySet()) {
      PrimitiveType type = flat.getValue();
      ColumnDescriptor column =
          selection.projection().getColumnDescription(new String[] {type.getName()});
      columns.add(new FlatColumn(flat.getKey(), type, ParquetFile.valuesOf(rowGroup, column)));
    }
    MessageType nested = selection.nested();
    records =
        nested.getFieldCount() == 0
            ? null
            : new ColumnIOFactory()
                .getColumnIO(nested)
                .getRecordReader(rowGroup, new GroupRecordConverter(nested));
  }

  /** A field that is not needed is empty. It moves on even if it throws. */
  List<Value> next() {
    try {
      Value[] values = selection.valuesOf(records == null ? null : records.read(), reader);
      for (FlatColumn column : columns) {
        if (column.hasValue()) {
          values[column.position()] = reader.read(column.values(), column.type());
        }
      }
      return Arrays.asList(values);
    } finally {
      columns.forEach(FlatColumn::moveOn);
    }
  }
}
