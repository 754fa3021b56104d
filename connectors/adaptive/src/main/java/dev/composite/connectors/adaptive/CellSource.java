package dev.composite.connectors.adaptive;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Numbers;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.connectors.adaptive.Reply.XmlElement;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.RawRecord;
import dev.composite.spi.RecordSink;
import dev.composite.spi.RecordSource;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Accounts' values, as one record for each cell that is not blank. The export has a column for each
 * period.
 */
record CellSource(
    NamedConnection connection,
    String version,
    List<String> accounts,
    List<String> levels,
    List<String> dimensions,
    @Nullable String from,
    @Nullable String to,
    @Nullable String currency,
    Reading reading)
    implements RecordSource {
  static final List<String> OWN_FIELDS =
      List.of("account", "accountName", "level", "levelName", "period", "value");

  private static final List<String> OWN_COLUMNS =
      List.of("Account Code", "Account Name", "Level Code", "Level Name");
  private static final Set<String> BLANK = Set.of("", "B");

  @Override
  public String location() {
    return connection.name() + "." + version;
  }

  @Override
  public void read(RecordSink sink) throws IOException {
    Adaptive adaptive = new Adaptive(connection);
    Map<String, XmlElement> known =
        accounts.isEmpty() ? Map.of() : Metadata.ACCOUNTS.list(adaptive);
    try (Export export = new Export(location())) {
      Reply reply =
          export.fetch(
              adaptive,
              Adaptive.method("exportData").with("stream", true),
              request(adaptive, known));
      String rows = String.valueOf(export.countRows());
      if (!reply.rowsSent().equals(Optional.of(rows))) {
        throw export.unreadable(
            "it has "
                + rows
                + " rows, and Adaptive says that it has sent "
                + reply.rowsSent().orElse("none"));
      }
      export.read((header, lines) -> give(header, lines, known, sink));
    }
  }

  @Override
  public void readFields(RecordSink sink) {
    sink.header(location(), fields(), Map.of("value", FieldType.NUMBER));
  }

  private FieldNames fields() {
    List<String> names = new ArrayList<>(OWN_FIELDS);
    names.addAll(OWN_COLUMNS.size(), dimensions);
    return new FieldNames(names);
  }

  private List<Xml> request(Adaptive adaptive, Map<String, XmlElement> known) throws IOException {
    Xml format =
        Xml.element("format")
            .with("useInternalCodes", true)
            .with("includeUnmappedItems", false)
            .with("useIds", false)
            .with("includeCodes", true)
            .with("includeNames", true)
            .with("includeDisplayNames", false)
            .with("displayNameEnabled", true);
    Xml rules =
        Xml.element("rules")
            .with("includeZeroRows", false)
            .with("includeRollupAccounts", false)
            .with("includeRollupLevels", false)
            .with("markInvalidValues", true)
            .with("markBlanks", true)
            .with("timeRollups", false)
            .holding(List.of(currencyRule()));
    List<Xml> elements =
        new ArrayList<>(
            List.of(
                Xml.element("version").with("name", version),
                format,
                Xml.element("filters").holding(filters(adaptive, known))));
    if (!dimensions.isEmpty()) {
      elements.add(
          Xml.element("dimensions")
              .holding(dimensions, name -> Xml.element("dimension").with("name", name)));
    }
    elements.add(rules);
    return elements;
  }

  private List<Xml> filters(Adaptive adaptive, Map<String, XmlElement> known) throws IOException {
    List<Xml> filters = new ArrayList<>();
    if (!accounts.isEmpty()) {
      filters.add(Xml.element("accounts").holding(accounts, code -> account(code, known)));
    }
    if (!levels.isEmpty()) {
      filters.add(Xml.element("levels").holding(levels, CellSource::level));
    }
    if (from != null) {
      filters.add(Xml.element("timeSpan").with("start", from).with("end", to));
    } else {
      new FiscalCalendar(adaptive).wholeSpan().ifPresent(filters::add);
    }
    return filters;
  }

  /** Unless they are asked for, levels' own currencies would be added up as one. */
  private Xml currencyRule() {
    Xml rule = Xml.element("currency");
    if (currency == null) {
      return rule.with("useCorporate", true);
    }
    return currency.equals(Structure.LOCAL)
        ? rule.with("useLocal", true)
        : rule.with("override", currency);
  }

  private static Xml level(String code) {
    return Xml.element("level")
        .with("code", code)
        .with("isRollup", false)
        .with("includeDescendants", true);
  }

  private static Xml account(String code, Map<String, XmlElement> known) {
    return Xml.element("account")
        .with("code", code)
        .with("isAssumption", Metadata.ACCOUNTS.find(code, known).is("isAssumption"))
        .with("includeDescendants", true);
  }

  /** A total that a filter names may come beside the accounts that it adds up. */
  private boolean give(
      List<String> header,
      Iterator<List<String>> rows,
      Map<String, XmlElement> known,
      RecordSink sink) {
    List<Integer> coordinates =
        Stream.concat(OWN_COLUMNS.stream(), dimensions.stream().map(name -> name + " Code"))
            .map(name -> columnOf(name, header))
            .toList();
    List<Integer> periods =
        IntStream.range(0, header.size())
            .filter(column -> !header.get(column).matches("(?s).* (Code|Name)"))
            .boxed()
            .toList();
    FieldNames fields = fields();
    sink.header(location(), fields, Map.of("value", FieldType.NUMBER));
    while (rows.hasNext()) {
      List<String> row = rows.next();
      List<Value> place = coordinates.stream().map(row::get).map(Value::of).toList();
      XmlElement account = known.get(place.get(0).text());
      if (account != null && account.isRollup()) {
        continue;
      }
      for (int period : periods) {
        if (!BLANK.contains(row.get(period))
            && !sink.record(cell(fields, place, header.get(period), row.get(period)))) {
          return false;
        }
      }
    }
    return true;
  }

  private RawRecord cell(FieldNames fields, List<Value> coordinates, String period, String text) {
    Supplier<String> place =
        () ->
            "%s account %s, level %s, %s"
                .formatted(
                    location(), coordinates.get(0).text(), coordinates.get(2).text(), period);
    BigDecimal number = Numbers.read(Value.of(text));
    if (number == null) {
      return RawRecord.bad(
          place, "its value is " + Texts.quote(text) + ", and no number; mend the cell's formula");
    }
    List<Value> values = new ArrayList<>(coordinates);
    values.add(Value.of(period));
    values.add(Value.of(number));
    return new RawRecord(place, fields, values, null);
  }

  private int columnOf(String name, List<String> header) {
    int column = new FieldNames(header).find(name);
    if (column == FieldNames.ABSENT) {
      throw ConnectorException.misconfigured(
          "The export of %s has no column `%s`. Check `dimensions`, and that the API's version is 40 or later."
              .formatted(location(), name));
    }
    return column;
  }
}
