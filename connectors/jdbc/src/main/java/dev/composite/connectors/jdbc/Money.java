package dev.composite.connectors.jdbc;

import dev.composite.config.value.FieldType;
import dev.composite.config.value.Numbers;
import dev.composite.config.value.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * PostgreSQL's money, or an array of it, as a session writes and reads it. The session keeps its
 * {@code lc_monetary}, since that also decides whether a stored 1000 is ten dollars or a thousand
 * yen.
 */
record Money(int decimals, char decimalMark, boolean isArray) {
  /** Whether the type with this name is an array, if it is made of money through any domains. */
  private static final String IS_ARRAY =
      """
      WITH RECURSIVE made(type, is_array) AS (
        SELECT oid, FALSE FROM pg_type WHERE typname = 'money' AND typtype = 'b'
        UNION SELECT oid, is_array OR typelem = type FROM made JOIN pg_type ON type IN (typbasetype, typelem))
      SELECT is_array FROM made JOIN pg_type ON pg_type.oid = type JOIN pg_namespace AS space ON space.oid = typnamespace
      WHERE CAST(? AS text) IN (typname, format_type(type, NULL), concat('"', nspname, '"."', typname, '"'))
      """;

  private static final String SAMPLE =
      "SELECT sample, CAST(sample AS numeric) FROM CAST(CAST(1 AS numeric) AS money) AS sample";

  /** The bounds that may stand before an array are matched too, so that they are passed over. */
  private static final Pattern ELEMENT = Pattern.compile("^\\[[^=]*=|(\"[^\"]*\"|[^{},\"]+)");

  private static final Pattern NEGATIVE = Pattern.compile("[-−(]");
  private static final Pattern NO_DIGIT = Pattern.compile("\\D");

  /** Empty for any other type. Its name may be the catalog's or the driver's. */
  static Optional<Money> of(Database database, String typeName) throws SQLException {
    List<List<String>> found = database.texts(IS_ARRAY, typeName);
    if (found.isEmpty()) {
      return Optional.empty();
    }
    List<String> one = database.texts(SAMPLE).get(0);
    int decimals = new BigDecimal(one.get(1)).scale();
    char mark = decimals == 0 ? '.' : one.get(0).charAt(one.get(0).indexOf('1') + 1);
    return Optional.of(new Money(decimals, mark, TableFacts.isTrue(found.get(0).get(0))));
  }

  Decoder decoder() {
    String notation = "money with " + decimals + " decimals";
    return isArray
        ? new Decoder(FieldType.TEXT, notation, text -> Value.of(eachElement(text, this::plain)))
        : new Decoder(
            FieldType.NUMBER,
            notation,
            text -> amount(text).<Value>map(Value::of).orElse(Value.of(text)));
  }

  /** What is no plain number is left for the server to read. */
  String write(String text) {
    return isArray ? eachElement(text, element -> quoted(element, local(element))) : local(text);
  }

  /** The server writes every decimal, so the digits are all that counts beside the sign. */
  private Optional<BigDecimal> amount(String text) {
    return Optional.of(NO_DIGIT.matcher(text).replaceAll(""))
        .filter(digits -> !digits.isEmpty())
        .map(digits -> new BigDecimal(new BigInteger(digits), decimals))
        .map(amount -> NEGATIVE.matcher(text).find() ? amount.negate() : amount);
  }

  private String plain(String element) {
    return amount(element).map(BigDecimal::toPlainString).orElse(element);
  }

  private String local(String text) {
    BigDecimal amount = Numbers.read(Value.of(text));
    return amount == null
        ? text
        : amount.setScale(decimals, RoundingMode.HALF_UP).toPlainString().replace('.', decimalMark);
  }

  private static String quoted(String element, String written) {
    return written.equals(element) ? element : '"' + written + '"';
  }

  private static String eachElement(String array, UnaryOperator<String> change) {
    return ELEMENT
        .matcher(array)
        .replaceAll(
            part ->
                Matcher.quoteReplacement(
                    part.group(1) == null ? part.group() : change.apply(part.group())));
  }
}
