package dev.composite.connectors.adaptive;

import static java.util.Objects.requireNonNull;

import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.spi.ScratchFile;
import dev.composite.spi.TargetMemory;
import dev.composite.spi.TargetRow;
import dev.composite.spi.WholeTableTarget;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Clears the cells that one version no longer has, and then writes its own. In that order a moved
 * amount never counts twice, and a cell that Adaptive knows under two names ends with its value.
 * Each call has one period, since what a blank in another period's column would do is not
 * documented.
 */
final class CellDelivery {
  private static final int CELLS_AT_ONCE = 50_000;
  private static final int MOST_COMPLAINTS = 10;

  /** With more kinds of mistyped cells than this, nothing is cleared. */
  private static final int MOST_MISTYPED = 1_000;

  private static final String TAKEN =
      "an earlier row has the same cell; roll them up under a key of the cell's columns";

  private record Written(String key, Optional<String> value) {}

  private final BoundCells target;
  private final TargetMemory memory;
  private final Adaptive adaptive;
  private final List<Xml> destination;
  private final Structure structure;
  private final CellLayout layout;
  private final Map<String, String> refused = new HashMap<>();
  private final Set<String> complaints = new LinkedHashSet<>();
  private final Map<Cell, Address> mistyped = new HashMap<>();

  CellDelivery(BoundCells target, List<String> columns, TargetMemory memory) throws IOException {
    this.target = target;
    this.memory = memory;
    adaptive = new Adaptive(target.connection());
    destination = ImportRows.destination(adaptive, target.version(), target.cube(), null);
    structure = new Structure(adaptive, target, columns);
    layout = new CellLayout(target, columns, structure);
  }

  /** Returns the refusals. */
  Map<String, String> run(Iterator<TargetRow> rows) throws IOException {
    try (ScratchFile spool = new ScratchFile()) {
      Writer lines = spool.writer();
      boolean hasCells = false;
      while (rows.hasNext()) {
        Map<Cell, Written> cells = take(rows);
        hasCells |= !cells.isEmpty();
        claim(cells, lines);
      }
      lines.flush();
      // If no row names a cell, to clear the others would empty the target without a review.
      if ((hasCells || refused.isEmpty()) && mistyped.size() <= MOST_MISTYPED) {
        memory.clearUnclaimed(this::clear);
      }
      write(spool.reader());
    }
    if (!complaints.isEmpty()) {
      refused.put(WholeTableTarget.THE_IMPORT, String.join("; ", complaints));
    }
    return refused;
  }

  /** A row whose value is refused still has its cell, which keeps what it had. */
  private Map<Cell, Written> take(Iterator<TargetRow> rows) {
    Map<Cell, Written> cells = new LinkedHashMap<>();
    while (cells.size() < CELLS_AT_ONCE && rows.hasNext()) {
      TargetRow row = rows.next();
      try {
        Cell cell = existing(layout.addressOf(row.values()));
        if (cells.putIfAbsent(cell, new Written(row.key(), Optional.empty())) != null) {
          throw new ValueException(TAKEN);
        }
        cells.put(cell, new Written(row.key(), Optional.of(layout.valueOf(row.values(), cell))));
      } catch (ValueException unsendable) {
        refused.put(row.key(), unsendable.reason());
      }
    }
    return cells;
  }

  private Cell existing(Address address) {
    if (address.exists()) {
      return address.cell();
    }
    if (mistyped.size() <= MOST_MISTYPED) {
      mistyped.put(address.cell(), address);
    }
    throw new ValueException(String.join("; ", address.faults()));
  }

  /** Sets each cell aside as three lines: the two of its place, and its value. */
  private void claim(Map<Cell, Written> cells, Writer lines) throws IOException {
    for (String place : memory.claim(cells.keySet().stream().map(Cell::place).toList())) {
      refused.put(requireNonNull(cells.remove(Cell.of(place))).key(), TAKEN);
    }
    for (Map.Entry<Cell, Written> cell : cells.entrySet()) {
      if (cell.getValue().value().isPresent()) {
        lines.write(cell.getKey().place() + '\n' + cell.getValue().value().get() + '\n');
      }
    }
  }

  private void write(BufferedReader lines) throws IOException {
    Map<Cell, String> values = new LinkedHashMap<>();
    for (String header = lines.readLine(); header != null; header = lines.readLine()) {
      values.put(Cell.of(header + '\n' + lines.readLine()), requireNonNull(lines.readLine()));
      if (values.size() == CELLS_AT_ONCE) {
        send(values);
        values.clear();
      }
    }
    send(values);
  }

  /**
   * A cell that a mistyped row may mean keeps its value. One that Adaptive does not have is
   * forgotten, since it would fail the call, and the others in it would be zeroed again and again.
   */
  private boolean clear(List<String> places) throws IOException {
    Map<Cell, String> zeros = new LinkedHashMap<>();
    Map<String, Cell> remaining = new HashMap<>();
    for (String place : places) {
      Cell old = Cell.of(place);
      Address address =
          Address.of(old.names(), old.coordinates(), Value.of(old.period()), structure);
      if (address.exists()) {
        remaining.put(place, address.cell());
        if (mistyped.values().stream().noneMatch(row -> row.mayMean(address.cell()))) {
          zeros.put(address.cell(), BoundCells.CLEARED);
        }
      }
    }
    Set<Cell> cleared = send(zeros);
    remaining.values().removeIf(cleared::contains);
    memory.claim(remaining.keySet());
    return true;
  }

  /** Returns the cells of the calls that have succeeded. */
  private Set<Cell> send(Map<Cell, String> values) throws IOException {
    Map<String, List<Cell>> byHeader =
        values.keySet().stream()
            .collect(Collectors.groupingBy(Cell::header, LinkedHashMap::new, Collectors.toList()));
    Set<Cell> sent = new HashSet<>();
    for (Map.Entry<String, List<Cell>> call : byHeader.entrySet()) {
      try (ImportRows body = new ImportRows(call.getKey())) {
        for (Cell cell : call.getValue()) {
          body.add(cell.row(requireNonNull(values.get(cell))));
        }
        Reply reply =
            adaptive.importRows(
                target.cube() == null ? "importStandardData" : "importCubeData", destination, body);
        if (reply.succeeded()) {
          sent.addAll(call.getValue());
        }
        reply
            .complaints()
            .filter(words -> complaints.size() < MOST_COMPLAINTS)
            .ifPresent(complaints::add);
      }
    }
    return sent;
  }
}
