package dev.composite.servers;

import static java.util.stream.Collectors.joining;

import dev.composite.config.value.Json;
import java.io.StringReader;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

/**
 * One instance with the version Budget, one modeled sheet and some cells, and the Workday tenant
 * that it trusts.
 */
public final class FakeAdaptive extends FakeService {
  public static final String PASSWORD = "p<a>ss&\"word-s3cret";
  public static final String REFRESH_TOKEN = "refresh-s3cret";

  /** A row that has it is skipped, with a warning. */
  public static final String UNKNOWN_VALUE = "nobody";

  /** The modeled sheet's header, and then its rows. */
  public volatile List<List<String>> sheet = List.of(List.of("id", "name"));

  /** Each value by its account, level, dimensions and period, joined by slashes. */
  public final Map<String, String> cells = new ConcurrentHashMap<>();

  public final AtomicInteger imports = new AtomicInteger();
  public volatile String token = "first-token";
  public volatile boolean appends;
  public volatile boolean failsImports;

  /** The other levels, and the company, have dollars. A euro is worth two. */
  public volatile String currencyOfEast = "USD";

  /** The codes of the months of 2027, each of seven characters. */
  public volatile String monthCodes = "%02d/2027";

  public volatile boolean sheetsAreUserAssigned;

  /** An export is whole as XML, and lacks its last row. */
  public volatile boolean dropsARow;

  /** An import is carried out, and its answer waits for this. */
  public volatile CountDownLatch answerGate = new CountDownLatch(0);

  public String connection() {
    return connection(PASSWORD);
  }

  public String connection(String password) {
    return Json.write(
        Map.of(
            "adaptive",
            address() + "/api/v40",
            "user",
            "loader@example.com",
            "password",
            password));
  }

  public String workdayConnection(String refreshToken) {
    return Json.write(
        Map.of(
            "adaptive",
            address() + "/api/v40",
            "oauthUrl",
            address() + "/token",
            "exchangeUrl",
            address() + "/exchange",
            "clientId",
            "client",
            "clientSecret",
            "client-s3cret",
            "refreshToken",
            refreshToken));
  }

  @Override
  Answer answer(Call call) throws Exception {
    if (call.path().equals("/token")) {
      return REFRESH_TOKEN.equals(form(call.body()).get("refresh_token"))
          ? Answer.json(200, Map.of("access_token", "access"))
          : Answer.json(
              400, Map.of("error", "invalid_grant", "refusals", refusedLogins.incrementAndGet()));
    }
    if (call.path().equals("/exchange")) {
      return call.authorization().equals("Bearer access")
          ? Answer.json(
              200, Map.of("data", List.of(Map.of("publicAPIToken", token, "sessionTimeout", 60))))
          : new Answer(401, "{}");
    }
    Element request =
        DocumentBuilderFactory.newDefaultInstance()
            .newDocumentBuilder()
            .parse(new InputSource(new StringReader(call.body())))
            .getDocumentElement();
    String answer = answer(request);
    if (request.getAttribute("method").startsWith("import")) {
      answerGate.await();
    }
    return new Answer(200, "<?xml version='1.0' encoding='UTF-8'?>\n" + answer);
  }

  private synchronized String answer(Element request) {
    Element login = first(request, "credentials");
    if (!login.getAttribute("password").equals(PASSWORD)
        && !login.getAttribute("token").equals(token)) {
      refusedLogins.incrementAndGet();
      return response(
          false,
          message(
              "error-authentication-failure",
              "No login with " + login.getAttribute("password") + login.getAttribute("token")));
    }
    String method = request.getAttribute("method");
    if (!login.getAttribute("locale").equals("en_US")
        || all(request, "version")
            .anyMatch(version -> !version.getAttribute("name").equals("Budget"))) {
      return response(
          false,
          message("", "Check the log") + message("error-version", "The version does not exist"));
    }
    String assignment = String.valueOf(sheetsAreUserAssigned);
    if (all(request, "sheet").anyMatch(to -> !to.getAttribute("isUserAssigned").equals(assignment))
        || all(request, "modeled-sheet")
            .anyMatch(from -> !from.getAttribute("isGlobal").equals(assignment))) {
      return response(false, message("error-sheet", "The sheet does not exist"));
    }
    return switch (method) {
      case "exportVersions" ->
          output(
              "<versions><version name='Plans' type='VERSION_FOLDER'><version name='Budget'"
                  + " type='PLANNING'/></version></versions>");
      case "exportAccounts" ->
          output(
              "<accounts><account code='Income'><account code='4000' timeStratum='month'/><account"
                  + " code='4100' timeStratum='month'/></account></accounts>");
      case "exportLevels" ->
          output(
              "<levels><level code='HQ' currency='USD'><level code='WEST' name='Western'"
                  + " currency='USD'/><level code='EAST' currency='"
                  + currencyOfEast
                  + "'/></level></levels>");
      case "exportTime" -> output(calendar());
      case "exportSheets" ->
          output(
              "<sheets><modeled-sheet name='People' isGlobal='%1$s'/><cube-sheet name='Sales' isGlobal='%1$s'/></sheets>"
                  .formatted(sheetsAreUserAssigned ? 1 : 0));
      case "exportDimensions" ->
          output(
              "<dimensions><dimension name='Product'><dimensionValue"
                  + " name='Bolts'/></dimension></dimensions>");
      case "exportConfigurableModelData" -> output("<data><![CDATA[" + csv(sheet) + "]]></data>");
      case "exportData" -> exportCells(request);
      case "importConfigurableModelData", "importCubeData", "importStandardData" ->
          importRows(method, request);
      default -> response(false, message("error-method", "Unknown method"));
    };
  }

  private String calendar() {
    return IntStream.rangeClosed(1, 12)
        .mapToObj(
            month ->
                "<period code='%s' stratumId='1' end='%s'/>"
                    .formatted(monthCode(month), LocalDate.of(2027, month, 1).plusMonths(1)))
        .collect(
            joining(
                "",
                "<time><stratum code='year' id='3'><stratum code='month' id='1'/></stratum>"
                    + "<period code='FY-2027' stratumId='3' end='2028-01-01'>",
                "</period></time>"));
  }

  private String monthCode(int month) {
    return String.format(Locale.ROOT, monthCodes, month);
  }

  /** With the totals that are asked for, and in the currency that is. */
  private Map<String, String> cellsFor(Element request) {
    boolean converts =
        !currencyOfEast.equals("USD")
            && all(request, "currency").anyMatch(rule -> rule.hasAttribute("useCorporate"));
    boolean totalsAccounts =
        all(request, "account").anyMatch(account -> account.getAttribute("code").equals("Income"));
    boolean totalsLevels =
        all(request, "level").anyMatch(level -> level.getAttribute("isRollup").equals("true"));
    BinaryOperator<String> plus =
        (some, more) -> new BigDecimal(some).add(new BigDecimal(more)).toString();
    Map<String, String> all = new HashMap<>();
    cells.forEach(
        (cell, local) -> {
          String value = converts && cell.contains("/EAST/") ? plus.apply(local, local) : local;
          all.merge(cell, value, plus);
          if (totalsAccounts) {
            all.merge(cell.replaceFirst("[^/]+", "Income"), value, plus);
          }
          if (totalsLevels) {
            all.merge(cell.replaceFirst("/[^/]+", "/HQ"), value, plus);
          }
        });
    return all;
  }

  private String exportCells(Element request) {
    if (all(request, "timeSpan").findAny().isEmpty()) {
      return response(false, message("error-filters", "A time span is required"));
    }
    Set<String> accounts =
        all(request, "account")
            .map(account -> account.getAttribute("code"))
            .collect(Collectors.toSet());
    Map<String, Map<String, String>> byPlace = new TreeMap<>();
    cellsFor(request)
        .forEach(
            (cell, value) -> {
              int period = cell.length() - "01/2027".length();
              byPlace
                  .computeIfAbsent(cell.substring(0, period - 1), unused -> new TreeMap<>())
                  .put(cell.substring(period), value);
            });
    byPlace
        .keySet()
        .removeIf(
            place ->
                !accounts.isEmpty()
                    && !accounts.contains("Income")
                    && !accounts.contains(place.split("/", -1)[0]));
    List<String> periods =
        byPlace.values().stream()
            .flatMap(values -> values.keySet().stream())
            .distinct()
            .sorted()
            .toList();
    List<String> header =
        new ArrayList<>(List.of("Account Name", "Account Code", "Level Code", "Level Name"));
    all(request, "dimension")
        .map(dimension -> dimension.getAttribute("name"))
        .forEach(name -> header.addAll(List.of(name + " Code", name + " Name")));
    header.addAll(periods);
    List<List<String>> rows = new ArrayList<>(List.of(header));
    byPlace.forEach(
        (place, values) -> {
          List<String> codes = List.of(place.split("/", -1));
          List<String> row = new ArrayList<>(List.of("Name of " + codes.get(0), codes.get(0)));
          codes.stream().skip(1).forEach(code -> row.addAll(List.of(code, "Name of " + code)));
          periods.forEach(period -> row.add(values.getOrDefault(period, "B")));
          rows.add(row);
        });
    return "<response><output><![CDATA[%s]]></output><status success='true' rowCountSent='%s'/></response>"
        .formatted(csv(rows.subList(0, rows.size() - (dropsARow ? 1 : 0))), byPlace.size());
  }

  private String importRows(String method, Element request) {
    imports.incrementAndGet();
    List<String> header = List.of(first(request, "header").getTextContent().split("\\|", -1));
    List<List<String>> rows =
        all(request, "row").map(row -> List.of(row.getTextContent().split("\\|", -1))).toList();
    boolean isStandard = method.equals("importStandardData");
    if (failsImports
        || rows.stream().anyMatch(row -> row.size() != header.size())
        || isStandard == all(request, "sheet").findAny().isPresent()) {
      return response(
          false,
          message("", "The import has failed") + message("error-import", "Invalid header name(s)"));
    }
    List<List<String>> taken = rows.stream().filter(row -> !row.contains(UNKNOWN_VALUE)).toList();
    if (method.equals("importConfigurableModelData")) {
      boolean replaces =
          !appends
              && first(request, "importDataOptions").getAttribute("replaceExisting").equals("1");
      sheet = Stream.concat(replaces ? Stream.of(header) : sheet.stream(), taken.stream()).toList();
    } else {
      taken.stream()
          .filter(row -> isCell(header, row))
          .forEach(row -> setCell(header, row, isStandard));
      if (!taken.stream().allMatch(row -> isCell(header, row))) {
        return response(false, message("error-import", "Invalid Level Choice"));
      }
    }
    String warning =
        taken.size() == rows.size()
            ? ""
            : "<message type='WARNING' key='warning-nonexistent-dimension-value'>A value does not"
                + " exist<context><col header='name' value='"
                + UNKNOWN_VALUE
                + "'/></context></message>";
    return response(
        true,
        message(
                "",
                "import successful. Import rows processed: %s, Adaptive rows updated: %s"
                    .formatted(rows.size(), taken.size()))
            + warning);
  }

  private boolean isCell(List<String> header, List<String> row) {
    return Set.of("4000", "4100").contains(row.get(header.indexOf("Account")))
        && Set.of("HQ", "WEST", "EAST").contains(row.get(header.indexOf("Level")))
        && IntStream.rangeClosed(1, 12)
            .mapToObj(this::monthCode)
            .anyMatch(header.get(header.size() - 1)::equals);
  }

  /** A zero erases a cube's cell. */
  private void setCell(List<String> header, List<String> row, boolean isStandard) {
    int last = header.size() - 1;
    String cell =
        IntStream.range(0, last)
            .filter(column -> !row.get(column).isEmpty())
            .mapToObj(row::get)
            .collect(joining("/", "", "/" + header.get(last)));
    cells.compute(
        cell, (unused, old) -> !isStandard && row.get(last).equals("0") ? null : row.get(last));
  }

  private static String csv(List<List<String>> rows) {
    return rows.stream()
        .map(
            row ->
                row.stream()
                    .map(
                        cell ->
                            cell.matches("[-.\\d]+|B")
                                ? cell
                                : '"' + cell.replace("\"", "\"\"") + '"')
                    .collect(joining(",")))
        .collect(joining("\n"));
  }

  private static String output(String content) {
    return "<response success='true'>\n<output>\n" + content + "\n</output>\n</response>";
  }

  private static String response(boolean success, String messages) {
    return "<response success='" + success + "'><messages>" + messages + "</messages></response>";
  }

  private static String message(String key, String text) {
    return "<message"
        + (key.isEmpty() ? "" : " key='" + key + "'")
        + "><![CDATA["
        + text
        + "]]></message>";
  }

  private static Element first(Element parent, String name) {
    return all(parent, name).findFirst().orElseThrow();
  }

  private static Stream<Element> all(Element parent, String name) {
    NodeList found = parent.getElementsByTagName(name);
    return IntStream.range(0, found.getLength()).mapToObj(index -> (Element) found.item(index));
  }
}
