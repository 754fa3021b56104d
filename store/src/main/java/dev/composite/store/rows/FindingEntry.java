package dev.composite.store.rows;

import dev.composite.config.table.Finding;
import dev.composite.packed.Packer;
import dev.composite.store.log.EntryFormat;
import dev.composite.store.log.LogEntry;
import org.jspecify.annotations.Nullable;

/**
 * The listing of a finding under its id.
 *
 * @param finding null where it is cleared
 */
public record FindingEntry(String key, @Nullable Finding finding)
    implements LogEntry<FindingEntry> {
  public static final EntryFormat<FindingEntry> FORMAT =
      new EntryFormat<>(
          "findings",
          (unpacker, segment) ->
              new FindingEntry(
                  unpacker.readText(), unpacker.readBoolean() ? Finding.read(unpacker) : null));

  @Override
  public LogEntry.Outcome outcome() {
    return finding == null ? LogEntry.Outcome.REMOVED : LogEntry.Outcome.UPDATED;
  }

  @Override
  public FindingEntry then(FindingEntry later) {
    return later;
  }

  @Override
  public void write(Packer packer) {
    packer.writeText(key);
    packer.writeBoolean(finding != null);
    if (finding != null) {
      finding.write(packer);
    }
  }
}
