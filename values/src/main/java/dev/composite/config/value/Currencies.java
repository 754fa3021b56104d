package dev.composite.config.value;

import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;

import java.util.Currency;
import java.util.Map;
import java.util.Set;

/** The symbols and codes that stand beside amounts. */
public final class Currencies {
  /** Matches any one of them. */
  static final String PATTERN =
      "(?:[A-Z]{0,3}\\p{Sc}|"
          + Currency.getAvailableCurrencies().stream()
              .map(Currency::getCurrencyCode)
              .sorted()
              .collect(joining("|"))
          + "|RMB|kr\\.?|zł|Kč|Ft|Fr\\.|円|元|원)";

  /** A bare $ is only the US dollar, since whoever writes C$ beside it means two currencies. */
  private static final Map<String, String> CODES =
      Map.ofEntries(
          entry("$", "USD"),
          entry("US$", "USD"),
          entry("U$", "USD"),
          entry("C$", "CAD"),
          entry("CA$", "CAD"),
          entry("A$", "AUD"),
          entry("AU$", "AUD"),
          entry("NZ$", "NZD"),
          entry("HK$", "HKD"),
          entry("S$", "SGD"),
          entry("SG$", "SGD"),
          entry("NT$", "TWD"),
          entry("MX$", "MXN"),
          entry("R$", "BRL"),
          entry("€", "EUR"),
          entry("£", "GBP"),
          entry("GB£", "GBP"),
          entry("¥", "JPY CNY"),
          entry("JP¥", "JPY"),
          entry("円", "JPY"),
          entry("CN¥", "CNY"),
          entry("RMB", "CNY"),
          entry("元", "CNY TWD"),
          entry("₩", "KRW"),
          entry("원", "KRW"),
          entry("₹", "INR"),
          entry("₽", "RUB"),
          entry("₴", "UAH"),
          entry("₺", "TRY"),
          entry("₪", "ILS"),
          entry("₫", "VND"),
          entry("₱", "PHP"),
          entry("₦", "NGN"),
          entry("฿", "THB"),
          entry("kr", "DKK ISK NOK SEK"),
          entry("kr.", "DKK ISK NOK SEK"),
          entry("zł", "PLN"),
          entry("Kč", "CZK"),
          entry("Ft", "HUF"),
          entry("Fr.", "CHF"));

  private Currencies() {}

  public static boolean isOne(String text) {
    return text.matches(PATTERN);
  }

  /** The codes that a symbol may stand for. A code, or a symbol that is not known, is itself. */
  public static Set<String> meantBy(String written) {
    String withoutSymbol = written.replaceFirst("(?<=[A-Z]{3})\\p{Sc}", "");
    return Set.of(CODES.getOrDefault(written, withoutSymbol).split(" ", -1));
  }
}
