package dev.composite.spi;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A {@link ChangeTarget}'s writer, as the runtime uses it. */
record ChangeTargetWriter(DeliveryContext context, ChangeTarget.Writer writer)
    implements RowWriter, SharedTarget.ShareWriter {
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
  public Optional<SharedTarget.Sharing> share(long rows) {
    return Optional.of(() -> "");
  }

  @Override
  public boolean write(String ticket, List<TargetRow> page, boolean isLoad) throws IOException {
    return write(page).isEmpty();
  }

  @Override
  public void close() {
    writer.close();
  }
}
