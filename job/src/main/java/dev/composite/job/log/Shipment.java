package dev.composite.job.log;

import dev.composite.config.value.Schema;
import java.util.List;

/** What a log's thread hands to its task. */
sealed interface Shipment {
  default List<EventSpool> spools() {
    return List.of();
  }

  default void discard() {
    spools().forEach(EventSpool::close);
  }

  /** All the rows. It may take many windows to apply, and none of those is published. */
  record Snapshot(List<EventSpool> spools, List<Schema> schemas, String position)
      implements Shipment {}

  /** The log is followed from the last position again. The events describe the tables. */
  record Resumption(EventSpool events, List<Schema> schemas) implements Shipment {}

  /** Whole transactions, or none. They are applied between two barriers. */
  record Transactions(EventSpool events, String position) implements Shipment {
    @Override
    public List<EventSpool> spools() {
      return List.of(events);
    }
  }

  record Unreadable(String reason) implements Shipment {}
}
