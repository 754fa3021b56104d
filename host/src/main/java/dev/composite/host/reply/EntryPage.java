package dev.composite.host.reply;

import dev.composite.store.Store;
import dev.composite.store.activity.Activity;
import dev.composite.store.activity.ActivityReader;
import java.util.List;

/** One page of all that a note or an error lists. */
public record EntryPage(Activity.Entry entry, int page, long pages, List<Activity.Item> items) {
  private static final int SIZE = 100;

  /** Pages count from 1. */
  public static EntryPage read(Store store, String id, Activity.Entry entry, int page) {
    return new EntryPage(
        entry,
        page,
        (entry.count() + SIZE - 1) / SIZE,
        new ActivityReader(store).list(id, entry.topic(), (page - 1L) * SIZE, SIZE));
  }
}
