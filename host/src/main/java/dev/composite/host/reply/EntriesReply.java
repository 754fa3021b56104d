package dev.composite.host.reply;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.composite.store.activity.Activity;
import java.util.List;

/** One page of all that each of some notes or errors lists. */
public record EntriesReply(String id, List<Paged> entries) {
  record Paged(
      @JsonUnwrapped ListedReply.Heading heading, int page, long pages, List<Activity.Item> items) {
    Paged(EntryPage page) {
      this(ListedReply.Heading.of(page.entry()), page.page(), page.pages(), page.items());
    }
  }

  public static EntriesReply of(String id, List<EntryPage> pages) {
    return new EntriesReply(id, pages.stream().map(Paged::new).toList());
  }
}
