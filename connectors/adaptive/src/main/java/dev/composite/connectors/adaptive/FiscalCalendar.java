package dev.composite.connectors.adaptive;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.value.Texts;
import dev.composite.config.value.Times;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.connectors.adaptive.Reply.XmlElement;
import java.io.IOException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An instance's periods, in their strata: months, quarters and years, or its own. */
final class FiscalCalendar {
  private static final DateTimeFormatter MONTH = Times.formatter("MM/yyyy");

  private final List<XmlElement> periods;
  private final Map<String, String> idOfStratum = new HashMap<>();
  private final Map<String, XmlElement> byName = new HashMap<>();

  /** For each stratum's id, its periods by their first day after. */
  private final Map<String, NavigableMap<LocalDate, XmlElement>> byEnd = new HashMap<>();

  /** It has no periods if the user may not list them, and then takes each for a month. */
  FiscalCalendar(Adaptive adaptive) throws IOException {
    Xml options =
        Xml.element("options").with("includeAllLocales", 0).with("includeLegacyInformation", 0);
    Optional<XmlElement> time = adaptive.describe("exportTime", List.of(options));
    periods = time.stream().flatMap(all -> all.all("period")).toList();
    time.stream()
        .flatMap(all -> all.all("stratum"))
        .forEach(stratum -> idOfStratum.put(stratum.attribute("code"), stratum.attribute("id")));
    for (String attribute : List.of("label", "code")) {
      periods.forEach(period -> byName.put(Texts.fold(period.attribute(attribute)), period));
    }
    for (XmlElement period : periods) {
      NavigableMap<LocalDate, XmlElement> ends =
          byEnd.computeIfAbsent(period.attribute("stratumId"), id -> new TreeMap<>());
      dayOf(period, "end").ifPresent(end -> ends.put(end, period));
    }
  }

  /** All of time, as an export's filter. */
  Optional<Xml> wholeSpan() {
    List<String> codes = shortest().map(period -> period.attribute("code")).toList();
    return codes.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Xml.element("timeSpan")
                .with("start", codes.get(0))
                .with("end", codes.get(codes.size() - 1)));
  }

  /**
   * The code of the period that a date is in, or that a text names. Throws a {@link ValueException}
   * if there is none that takes a value.
   *
   * @param stratum the code of the account's, or nothing for the shortest
   */
  String codeOf(Value written, String stratum) {
    Value read = Times.read(written, ZoneOffset.UTC);
    if (periods.isEmpty()) {
      return read instanceof Value.Date day ? MONTH.format(day.date()) : written.text();
    }
    String id = idOfStratum.get(stratum);
    String stratumId =
        id != null ? id : shortest().findFirst().orElseThrow().attribute("stratumId");
    XmlElement period = byName.get(Texts.fold(written.text()));
    if (period == null && read instanceof Value.Date day) {
      period = containing(day.date(), stratumId);
    }
    if (period == null) {
      throw new ValueException(
          "Adaptive's calendar has no period for " + Texts.quote(written.text()));
    }
    if (!period.attribute("stratumId").equals(stratumId)) {
      throw new ValueException(
          Texts.quote(written.text())
              + " is another span of time than its account is planned by; give a date, or a period"
              + " of that length");
    }
    return period.attribute("code");
  }

  private Stream<XmlElement> shortest() {
    return periods.stream().filter(period -> !period.isRollup());
  }

  private @Nullable XmlElement containing(LocalDate day, String stratumId) {
    NavigableMap<LocalDate, XmlElement> ends = byEnd.getOrDefault(stratumId, new TreeMap<>());
    Map.Entry<LocalDate, XmlElement> next = ends.higherEntry(day);
    if (next == null) {
      return null;
    }
    LocalDate end = next.getKey();
    // The first period may not say when it starts, and is then as long as the second.
    LocalDate start =
        dayOf(next.getValue(), "start")
            .or(() -> Optional.ofNullable(ends.lowerKey(end)))
            .orElseGet(() -> end.minus(end.until(requireNonNullElse(ends.higherKey(end), end))));
    return day.isBefore(start) ? null : next.getValue();
  }

  private static Optional<LocalDate> dayOf(XmlElement period, String attribute) {
    return Times.read(Value.of(period.attribute(attribute)), ZoneOffset.UTC)
            instanceof Value.Date day
        ? Optional.of(day.date())
        : Optional.empty();
  }
}
