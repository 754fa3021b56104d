package dev.composite.connectors.adaptive;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.definition.Checks;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.connectors.adaptive.Reply.XmlElement;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The accounts, levels, dimensions and periods that one version takes values for. Each method
 * throws a {@link ValueException} for what Adaptive would refuse, since its own refusal names no
 * row and may cost a whole call.
 */
final class Structure {
  /** The value of {@code currency} for amounts that are each in their level's own. */
  static final String LOCAL = "local";

  private final BoundCells target;
  private final FiscalCalendar calendar;
  private final Map<String, XmlElement> accounts = new HashMap<>();
  private final Map<String, XmlElement> levels = new HashMap<>();
  private final Map<String, Set<String>> valuesOfDimension = new HashMap<>();
  private final String currency;

  /** Those of the columns that are dimensions are checked. */
  Structure(Adaptive adaptive, BoundCells target, List<String> columns) throws IOException {
    this.target = target;
    calendar = new FiscalCalendar(adaptive);
    Xml ofVersion = Xml.element("include").with("versionName", target.version());
    Metadata.ACCOUNTS.list(adaptive, List.of(ofVersion)).forEach(this::addAccount);
    Map<String, XmlElement> listed = Metadata.LEVELS.list(adaptive);
    listed.forEach((code, level) -> index(levels, code, level));
    currency =
        requireNonNullElse(
            target.currency(),
            listed.values().stream().findFirst().map(top -> top.attribute("currency")).orElse(""));
    readDimensions(adaptive, new FieldNames(columns));
  }

  static void checkCurrencyProperty(
      @Nullable String currency, @Nullable String sheet, Checks checks) {
    if (currency != null && !currency.matches(LOCAL + "|[A-Z]{3}")) {
      checks.invalid("currency", "Write a code such as EUR, or `local` for each level's own.");
    }
    if (currency != null && sheet != null) {
      checks.noEffect("currency", "a modeled sheet");
    }
  }

  /** The account as it is sent. A cube's may go by its name. */
  String account(String written) {
    XmlElement account = find(accounts, "account", written);
    if (!takesValues(account)) {
      throw new ValueException(
          "the account "
              + Texts.quote(written)
              + (account.isRollup()
                  ? " is a total of other accounts; name one of those"
                  : " takes no imported values in this version"));
    }
    return target.cube() == null ? account.attribute("code") : written;
  }

  String level(String written) {
    return find(levels, "level", written).attribute("code");
  }

  String dimensionValue(String dimension, String written) {
    Set<String> known = valuesOfDimension.get(Texts.fold(dimension));
    if (known != null && !written.isEmpty() && !known.contains(Texts.fold(written))) {
      throw new ValueException(
          "the dimension `%s` has no value %s".formatted(dimension, Texts.quote(written)));
    }
    return written;
  }

  String period(Value written, String account) {
    XmlElement known = lookUp(accounts, account);
    return calendar.codeOf(written, known == null ? "" : known.attribute("timeStratum"));
  }

  /** Adaptive takes an amount to be in its level's currency, and converts nothing. */
  void checkCurrency(String account, String level) {
    String own = find(levels, "level", level).attribute("currency");
    String unit = find(accounts, "account", account).attribute("displayAs");
    boolean isMoney = unit.isEmpty() || unit.equalsIgnoreCase("CURRENCY");
    if (isMoney && !own.isEmpty() && !currency.equals(LOCAL) && !own.equalsIgnoreCase(currency)) {
      throw new ValueException(
          ("its level is kept in %s, and its value is taken to be in %s; convert each value to its"
                  + " level's currency, and set `currency: local`")
              .formatted(own, currency));
    }
  }

  private void addAccount(String code, XmlElement account) {
    index(accounts, code, account);
    if (target.cube() != null) {
      index(accounts, code.substring(code.indexOf('.') + 1), account);
      index(accounts, account.attribute("name"), account);
    }
  }

  private void readDimensions(Adaptive adaptive, FieldNames columns) throws IOException {
    List<XmlElement> closed =
        Metadata.DIMENSIONS.list(adaptive).values().stream()
            .filter(
                dimension ->
                    columns.has(dimension.attribute("name")) && !dimension.is("autoCreate"))
            .toList();
    for (XmlElement dimension : closed) {
      Xml include =
          Xml.element("include")
              .with("dimensionIDs", dimension.attribute("id"))
              .with("dimensionValues", true);
      String name = dimension.attribute("name");
      valuesOfDimension.put(
          Texts.fold(name),
          Metadata.DIMENSIONS
              .find(name, Metadata.DIMENSIONS.list(adaptive, List.of(include)))
              .all("dimensionValue")
              .flatMap(value -> Stream.of(value.attribute("name"), value.attribute("code")))
              .map(Texts::fold)
              .collect(Collectors.toSet()));
    }
  }

  /**
   * Also under a folded name. Of two with one name, a code wins, and then one that takes values.
   */
  private static void index(Map<String, XmlElement> all, String name, XmlElement item) {
    all.merge(
        name,
        item,
        (first, second) ->
            takesValues(first) && !second.attribute("code").equals(name) ? first : second);
    all.putIfAbsent(Texts.fold(name), item);
  }

  private static boolean takesValues(XmlElement account) {
    return !account.isRollup() && !account.isNot("isImportable");
  }

  private static @Nullable XmlElement lookUp(Map<String, XmlElement> all, String written) {
    return all.containsKey(written) ? all.get(written) : all.get(Texts.fold(written));
  }

  private static XmlElement find(Map<String, XmlElement> all, String kind, String written) {
    XmlElement found = lookUp(all, written);
    if (found == null) {
      throw new ValueException(
          "Adaptive has no %s %s that this user may see; write its code"
              .formatted(kind, Texts.quote(written)));
    }
    return found;
  }
}
