package dev.composite.cli.output;

import dev.composite.store.Activity;
import java.util.List;

/** One page of all that a note or an error lists. */
public record EntryPage(Activity.Entry entry, int page, long pages, List<Activity.Item> items) {}
