package dev.composite.connectors.adaptive;

import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * A cell as a row names it, checked against the instance.
 *
 * @param cell in Adaptive's own spelling, with {@link #UNKNOWN} for each part that it does not take
 * @param faults why not, for each such part
 */
record Address(Cell cell, List<String> faults) {
  /** No value that can be sent has this character. */
  private static final String UNKNOWN = "\0";

  static Address of(List<String> names, List<String> written, Value period, Structure structure) {
    List<String> faults = new ArrayList<>();
    List<String> parts = new ArrayList<>();
    parts.add(checked(() -> structure.account(written.get(0)), faults));
    parts.add(checked(() -> structure.level(written.get(1)), faults));
    for (int part = 2; part < names.size(); part++) {
      String name = names.get(part);
      String value = written.get(part);
      parts.add(checked(() -> structure.dimensionValue(name, value), faults));
    }
    String code = checked(() -> structure.period(period, written.get(0)), faults);
    return new Address(new Cell(names, parts, code), faults);
  }

  boolean exists() {
    return faults.isEmpty();
  }

  /** Whether it is that cell, but for the parts that are unknown. */
  boolean mayMean(Cell other) {
    return cell.names().equals(other.names())
        && fits(cell.period(), other.period())
        && IntStream.range(0, cell.names().size())
            .allMatch(part -> fits(cell.coordinates().get(part), other.coordinates().get(part)));
  }

  private static boolean fits(String own, String other) {
    return own.equals(UNKNOWN) || own.equals(other);
  }

  private static String checked(Supplier<String> check, List<String> faults) {
    try {
      return check.get();
    } catch (ValueException refused) {
      faults.add(refused.reason());
      return UNKNOWN;
    }
  }
}
