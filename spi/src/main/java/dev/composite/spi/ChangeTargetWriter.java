package dev.composite.spi;

import dev.composite.config.value.Schema;
import dev.composite.spi.RowWriter.WriteMode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A {@link ChangeTarget}'s writer, as the runtime uses it. */
record ChangeTargetWriter(
    ChangeTarget target, Schema columns, DeliveryContext context, ChangeTarget.Writer writer)
    implements RowWriter {
  private static final int PAGE_KEYS = 1_000;

  @Override
  public Map<String, String> write(List<TargetRow> page) throws IOException {
    context.checkFence();
    return writer.write(page);
  }

  @Override
  public void list(Consumer<List<RowVersion>> pages) throws IOException {
    try (Stream<String> keys = writer.keys()) {
      for (Iterator<String> rest = keys.iterator(); rest.hasNext(); ) {
        List<RowVersion> page = new ArrayList<>();
        while (rest.hasNext() && page.size() < PAGE_KEYS) {
          page.add(new RowVersion(rest.next(), 0, false));
        }
        pages.accept(page);
      }
    }
  }

  @Override
  public WriteMode mode() {
    return WriteMode.PARALLEL;
  }

  @Override
  public RowWriter openShard() throws IOException {
    return new ChangeTargetWriter(target, columns, context, target.open(columns));
  }

  @Override
  public void close() {
    writer.close();
  }
}
