package dev.composite.connectors.sheets;

import static java.util.Objects.requireNonNull;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.value.Schema;
import dev.composite.config.value.Texts;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.ScratchFile;
import dev.composite.spi.TargetMemory;
import dev.composite.spi.TargetRow;
import dev.composite.spi.WholeTableTarget;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A tab that is kept equal to a composite. Its memo has the fingerprint of what was last written
 * or, during a write, of both what was there and what will be.
 */
record BoundTab(
    NamedConnection connection,
    TabAddress address,
    Mapping mapping,
    boolean overwrites,
    Duration every)
    implements WholeTableTarget {

  @Override
  public String name() {
    return address.label();
  }

  @Override
  public void check(String memo) throws IOException {
    Spreadsheet spreadsheet = new Spreadsheet(connection, address, true);
    Optional<Tab> tab = find(spreadsheet);
    spreadsheet.checkEditable();
    if (tab.isPresent() && !overwrites) {
      ownFingerprint(Content.of(spreadsheet, tab.get()), memo);
    }
  }

  @Override
  public Map<String, String> replace(
      Schema columns, long version, Stream<TargetRow> rows, TargetMemory memory)
      throws IOException {
    Spreadsheet spreadsheet = new Spreadsheet(connection, address, true);
    Tab tab =
        find(spreadsheet)
            .orElseGet(
                () ->
                    spreadsheet.addTab(requireNonNull(address.sheet()), new GridSize(1, 1), false));
    Content old = Content.of(spreadsheet, tab);
    String before = ownFingerprint(old, memory.memo());
    try (ScratchFile body = new ScratchFile()) {
      TabValues values = new TabValues(label(), body.output(), columns.names(), old);
      values.write(rows.iterator());
      if (values.hasRefusedAll()) {
        return values.refused();
      }
      String after = values.content().fingerprint();
      memory.remember(before + " " + after);
      GridSize size = new GridSize(values.height(), values.width());
      long written = new TabUpload(spreadsheet, tab, size, label()).send(body);
      boolean isWhole = written >= values.content().rows();
      memory.remember(isWhole ? after : Content.of(spreadsheet, tab).fingerprint());
      if (!isWhole) {
        String shortfall = written + " of " + Texts.count(values.height(), "row");
        values.refused().put(THE_IMPORT, "Google has written " + shortfall);
      }
      return values.refused();
    }
  }

  /** Empty for a tab that can be added. */
  private Optional<Tab> find(Spreadsheet spreadsheet) {
    List<Tab> tabs = spreadsheet.tabs();
    Optional<Tab> tab = address.findAmong(tabs);
    if (tab.isEmpty() && address.sheet() == null) {
      throw address.notAmong(tabs);
    }
    return tab;
  }

  /** Throws unless the content may be replaced. */
  private String ownFingerprint(Content content, String memo) {
    String fingerprint = content.fingerprint();
    if (!overwrites && content.rows() > 0 && !memo.contains(fingerprint)) {
      throw ConnectorException.misconfigured(
          "The tab "
              + label()
              + " has content that this composite has not written, or that someone has edited"
              + " since. Empty it, name another `sheet`, or set `overwrite: true`.");
    }
    return fingerprint;
  }
}
