package dev.composite.connectors.adaptive;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.value.Schema;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.spi.CellTarget;
import dev.composite.spi.TargetMemory;
import dev.composite.spi.TargetRow;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Standard accounts or a cube sheet, with one cell for each row. The memory has the cells that it
 * may have to clear.
 */
record BoundCells(
    NamedConnection connection,
    String name,
    Mapping mapping,
    String version,
    @Nullable String cube,
    String period,
    String value,
    @Nullable String currency,
    Duration every)
    implements CellTarget {
  /** It erases a cube's cell. Nothing erases just one of a standard account's. */
  static final String CLEARED = "0";

  @Override
  public void check(String memo) throws IOException {
    new Adaptive(connection).version(version);
  }

  @Override
  public Function<List<Value>, Optional<String>> places(Schema columns) throws IOException {
    Structure structure = new Structure(new Adaptive(connection), this, columns.names());
    CellLayout layout = new CellLayout(this, columns.names(), structure);
    return row -> {
      try {
        return Optional.of(layout.addressOf(row))
            .filter(Address::exists)
            .map(to -> to.cell().place());
      } catch (ValueException noCell) {
        return Optional.empty();
      }
    };
  }

  @Override
  public Map<String, String> replace(
      Schema columns, long tableVersion, Stream<TargetRow> rows, TargetMemory memory)
      throws IOException {
    return new CellDelivery(this, columns.names(), memory).run(rows.iterator());
  }
}
