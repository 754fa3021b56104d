package dev.composite.job.poll;

import dev.composite.job.fetch.Spool;
import dev.composite.operators.flow.KeyedContent;
import dev.composite.operators.flow.SourceContent;
import dev.composite.operators.state.KeyGroups;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import java.nio.file.Path;

/** Sorts what a poll finds by key group, in which order a {@link PolledRead} applies it. */
final class SpooledOutput implements PollOutput {
  private final Path scratch;
  private final Packer lastContent = new Packer();
  private Spool spool;

  SpooledOutput(Path scratch) {
    this.scratch = scratch;
    spool = Spool.byKeyGroup(scratch);
  }

  Spool spool() {
    return spool;
  }

  @Override
  public void add(String key, Packed content) {
    spool.add(
        KeyGroups.of(key),
        1,
        page -> KeyedContent.FORMAT.write(new KeyedContent(key, content), page));
  }

  @Override
  public void add(String key, SourceContent content) {
    content.write(lastContent.clear());
    spool.add(KeyGroups.of(key), 1, page -> KeyedContent.write(key, lastContent, page));
  }

  @Override
  public void startOver() {
    spool.close();
    spool = Spool.byKeyGroup(scratch);
  }
}
