package dev.composite.connectors.adaptive;

import static java.util.stream.Collectors.joining;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.value.Schema;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.TargetMemory;
import dev.composite.spi.TargetRow;
import dev.composite.spi.WholeTableTarget;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A modeled sheet whose rows are replaced in one call. The vendor does not document which mode does
 * that, so the rows are counted afterwards. If there are more than were sent, the memo keeps
 * further imports from adding to them.
 */
record BoundSheet(
    NamedConnection connection,
    String name,
    Mapping mapping,
    String version,
    String sheet,
    Duration every)
    implements WholeTableTarget {
  private static final String REPLACE_ALL = "1";
  private static final String KEPT_OLD_ROWS = "kept old rows";

  @Override
  public void check(String memo) throws IOException {
    new Adaptive(connection).version(version);
  }

  @Override
  public Map<String, String> replace(
      Schema columns, long tableVersion, Stream<TargetRow> rows, TargetMemory memory)
      throws IOException {
    Adaptive adaptive = new Adaptive(connection);
    if (memory.memo().equals(KEPT_OLD_ROWS) && countRows(adaptive) > 0) {
      throw ConnectorException.misconfigured(
          "The last import into "
              + label()
              + " left more rows than it sent, so another might only add to them. Check that the"
              + " user may import to all levels, and empty the sheet to go on.");
    }
    Map<String, String> refused = new HashMap<>();
    ImportRows.checkNames(columns.names());
    try (ImportRows body = new ImportRows(String.join(ImportRows.BAR, columns.names()))) {
      for (Iterator<TargetRow> rest = rows.iterator(); rest.hasNext(); ) {
        TargetRow row = rest.next();
        try {
          body.add(lineOf(columns.names(), row.values()));
        } catch (ValueException unsendable) {
          refused.put(row.key(), unsendable.reason());
        }
      }
      // To send none of the rows would empty the sheet without a review.
      if (body.count() > 0 || refused.isEmpty()) {
        send(adaptive, body, memory).ifPresent(words -> refused.put(THE_IMPORT, words));
      }
    }
    return refused;
  }

  private Optional<String> send(Adaptive adaptive, ImportRows body, TargetMemory memory)
      throws IOException {
    List<Xml> destination = ImportRows.destination(adaptive, version, sheet, REPLACE_ALL);
    memory.remember("");
    Optional<String> complaints =
        adaptive.importRows("importConfigurableModelData", destination, body).complaints();
    if (complaints.isPresent()) {
      return complaints;
    }
    long found = countRows(adaptive);
    if (found > body.count()) {
      memory.remember(KEPT_OLD_ROWS);
    }
    return found == body.count()
        ? Optional.empty()
        : Optional.of(
            "the sheet has "
                + Texts.count(found, "row")
                + " after an import of "
                + Texts.count(body.count(), "row"));
  }

  private long countRows(Adaptive adaptive) throws IOException {
    try (Export export = new Export(label())) {
      export.fetchSheet(adaptive, version, sheet);
      return export.countRows();
    }
  }

  private static String lineOf(List<String> names, List<Value> values) {
    return IntStream.range(0, names.size())
        .mapToObj(column -> ImportRows.textOf(names.get(column), values.get(column)))
        .collect(joining(ImportRows.BAR));
  }
}
