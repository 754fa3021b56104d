package dev.composite.job.deliver;

import dev.composite.store.rows.StoredRow;
import java.util.List;
import java.util.Set;

/** Is told of each page that a {@link RowFeed} has written, on any thread. */
interface PageListener {
  PageListener NONE = (page, refused) -> {};

  void wrote(List<StoredRow> page, Set<String> refused);
}
