package dev.composite.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.composite.config.value.Json;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Google's login, and one spreadsheet. A cell is a String, a Number, a Boolean or a {@link Serial}.
 */
public final class FakeSheets extends FakeService {
  public static final String ID = "1aB-c_D";
  public static final String TOKEN = "ya29.access-token";

  private static final long MOST_CELLS = 10_000_000;

  /** What Google advises. It refuses five times as much, which a test would take long to send. */
  private static final int REQUEST_BYTES = 2 << 20;

  private static final String KEY_ID = "right-key";
  private static final KeyPair KEY = newKey();
  private static final Pattern RANGE = Pattern.compile("(?s)'(.*)'(?:!([A-Z])(\\d+))?");

  /** A number with the format of a date, a time or a duration. */
  public record Serial(double number, String shown, String type, String pattern) {}

  public static final class Tab {
    public volatile List<List<Object>> cells = List.of();
    public volatile List<Map<String, Integer>> merges = List.of();
    public volatile int rows = 1_000;
    public volatile int columns = 26;
    public int writes;
    private int id;
  }

  public final String email = "loader-" + UUID.randomUUID() + "@example.iam.gserviceaccount.com";
  public final AtomicInteger writes = new AtomicInteger();
  public volatile boolean isShared = true;
  public volatile boolean isEditable = true;
  public volatile boolean writesOnlyTheHeader;

  private final Map<String, Tab> tabs = new LinkedHashMap<>();
  private int lastId;

  /** The n-th tab to be named has the gid n. */
  public synchronized Tab tab(String title) {
    Tab tab = tabs.computeIfAbsent(title, unused -> new Tab());
    tab.id = tab.id == 0 ? ++lastId : tab.id;
    return tab;
  }

  public synchronized List<String> titles() {
    return List.copyOf(tabs.keySet());
  }

  /** Its entry in connections.yaml, with a quota that no test has to wait for. */
  public String connection() {
    return connection(KEY_ID);
  }

  public String connection(String keyId) {
    return Json.write(
        Map.of("google", key(keyId), "endpoint", address(), "requestsPerMinute", 100_000));
  }

  public String key(String keyId) {
    String pem =
        "-----BEGIN PRIVATE KEY-----\n"
            + Base64.getEncoder().encodeToString(KEY.getPrivate().getEncoded())
            + "\n-----END PRIVATE KEY-----\n";
    return Json.write(
        Map.of(
            "type",
            "service_account",
            "client_id",
            "1",
            "client_email",
            email,
            "private_key",
            pem,
            "private_key_id",
            keyId,
            "token_uri",
            address() + "/token"));
  }

  @Override
  synchronized Answer answer(Call call) throws Exception {
    if (call.path().equals("/token")) {
      return signIn(form(call.body()).get("assertion").split("\\.", -1));
    }
    String base = "/v4/spreadsheets/" + ID;
    if (!call.authorization().equals("Bearer " + TOKEN)) {
      return error(401, "Request had invalid authentication credentials.");
    }
    if (!call.path().startsWith(base)) {
      return error(404, "Requested entity was not found.");
    }
    if (!isShared || (!isEditable && !call.method().equals("GET"))) {
      return error(403, "The caller does not have permission");
    }
    if (call.body().getBytes(UTF_8).length > REQUEST_BYTES) {
      return error(400, "Request payload size exceeds the limit: " + REQUEST_BYTES + " bytes.");
    }
    String rest = call.path().substring(base.length());
    return switch (rest) {
      case "" ->
          call.parameters().containsKey("ranges")
              ? format(call.parameters().get("ranges"))
              : describe();
      case ":batchUpdate" -> update(Json.read(call.body(), JsonNode.class).path("requests"));
      case "/values:batchUpdate" -> Answer.json(200, Map.of("spreadsheetId", ID));
      default -> values(call, rest.substring("/values/".length()));
    };
  }

  private Answer signIn(String[] jwt) throws GeneralSecurityException {
    Signature signature = Signature.getInstance("SHA256withRSA");
    signature.initVerify(KEY.getPublic());
    signature.update((jwt[0] + "." + jwt[1]).getBytes(UTF_8));
    String keyId =
        Json.read(new String(Base64.getUrlDecoder().decode(jwt[0]), UTF_8), JsonNode.class)
            .path("kid")
            .asText();
    if (!signature.verify(Base64.getUrlDecoder().decode(jwt[2])) || !keyId.equals(KEY_ID)) {
      refusedLogins.incrementAndGet();
      return Answer.json(
          400,
          Map.of(
              "error", "invalid_grant", "error_description", "Invalid JWT Signature for " + keyId));
    }
    return Answer.json(200, Map.of("access_token", TOKEN, "expires_in", 3_600));
  }

  private Answer describe() {
    List<Object> sheets = new ArrayList<>();
    tabs.forEach(
        (title, tab) -> {
          Map<String, Object> grid =
              Map.of("rowCount", Math.max(tab.rows, tab.cells.size()), "columnCount", tab.columns);
          sheets.add(
              Map.of(
                  "properties",
                  Map.of("sheetId", tab.id, "title", title, "gridProperties", grid),
                  "merges",
                  tab.merges));
        });
    return Answer.json(200, Map.of("sheets", sheets));
  }

  private Answer format(String range) {
    MatchResult cell = RANGE.matcher(range).results().findFirst().orElseThrow();
    Serial serial =
        (Serial)
            tabOf(cell)
                .cells
                .get(Integer.parseInt(cell.group(3)) - 1)
                .get(cell.group(2).charAt(0) - 'A');
    String format = Json.write(Map.of("type", serial.type(), "pattern", serial.pattern()));
    return new Answer(
        200,
        "{\"sheets\":[{\"data\":[{\"rowData\":[{\"values\":[{\"effectiveFormat\":{\"numberFormat\":"
            + format
            + "}}]}]}]}]}");
  }

  private Answer update(JsonNode requests) {
    for (JsonNode request : requests) {
      if (request.has("copyPaste")) {
        paste(request.get("copyPaste"));
      } else if (request.has("deleteSheet")) {
        tabs.values().remove(tabWith(request.get("deleteSheet")));
      } else if (!setGrid(request.elements().next().get("properties"))) {
        return error(
            400, "This action would increase the number of cells in the workbook above the limit.");
      }
    }
    return Answer.json(200, Map.of("spreadsheetId", ID));
  }

  /** Of a new tab, or one that has the id. False if the grids would have too many cells. */
  private boolean setGrid(JsonNode properties) {
    Tab old = properties.has("sheetId") ? tabWith(properties) : null;
    int rows = properties.at("/gridProperties/rowCount").asInt(1_000);
    int columns = properties.at("/gridProperties/columnCount").asInt(26);
    long others =
        tabs.values().stream()
            .filter(other -> !other.equals(old))
            .mapToLong(other -> (long) other.rows * other.columns)
            .sum();
    if (others + (long) rows * columns > MOST_CELLS) {
      return false;
    }
    Tab tab = old == null ? tab(properties.get("title").asText()) : old;
    tab.rows = rows;
    tab.columns = columns;
    return true;
  }

  private void paste(JsonNode request) {
    JsonNode area = request.get("source");
    List<List<Object>> copied = tabWith(area).cells;
    List<List<Object>> block = new ArrayList<>();
    for (int row = 0; row < area.get("endRowIndex").asInt(); row++) {
      List<Object> cells = new ArrayList<>(row < copied.size() ? copied.get(row) : List.of());
      cells.addAll(Collections.nCopies(area.get("endColumnIndex").asInt() - cells.size(), ""));
      block.add(cells);
    }
    write(tabWith(request.get("destination")), 0, block);
  }

  private Tab tabWith(JsonNode sheetId) {
    return tabs.values().stream()
        .filter(tab -> tab.id == sheetId.get("sheetId").asInt())
        .findFirst()
        .orElseThrow();
  }

  private Answer values(Call call, String range) {
    MatchResult start = RANGE.matcher(range).results().findFirst().orElseThrow();
    Tab tab = tabOf(start);
    if (tab == null) {
      return error(400, "Unable to parse range: " + range);
    }
    if (call.method().equals("PUT")) {
      return "RAW".equals(call.parameters().get("valueInputOption"))
          ? write(
              tab,
              Integer.parseInt(start.group(3)) - 1,
              Json.read(call.body(), Values.class).values())
          : error(400, "Only RAW is served here");
    }
    if (!"UNFORMATTED_VALUE".equals(call.parameters().get("valueRenderOption"))) {
      return error(400, "Only values are served here");
    }
    boolean asShown = "FORMATTED_STRING".equals(call.parameters().get("dateTimeRenderOption"));
    Function<Object, Object> render =
        cell -> cell instanceof Serial serial ? (asShown ? serial.shown() : serial.number()) : cell;
    Map<String, Object> reply = new TreeMap<>(Map.of("range", range, "majorDimension", "ROWS"));
    List<List<Object>> rows =
        ragged(tab.cells.stream().map(row -> row.stream().map(render).toList()).toList());
    if (!rows.isEmpty()) {
      reply.put("values", rows);
    }
    return Answer.json(200, reply);
  }

  private record Values(List<List<Object>> values) {}

  /** Cells outside the written block stay. */
  private Answer write(Tab tab, int top, List<List<Object>> written) {
    if (top + written.size() > Math.max(tab.rows, tab.cells.size())
        || written.get(0).size() > tab.columns) {
      return error(400, "Range exceeds grid limits.");
    }
    written = writesOnlyTheHeader ? written.subList(0, 1) : written;
    List<List<Object>> cells = new ArrayList<>();
    for (int row = 0; row < Math.max(top + written.size(), tab.cells.size()); row++) {
      List<Object> over =
          row >= top && row < top + written.size() ? written.get(row - top) : List.of();
      List<Object> under = row < tab.cells.size() ? tab.cells.get(row) : List.of();
      cells.add(Stream.concat(over.stream(), under.stream().skip(over.size())).toList());
    }
    tab.cells = ragged(cells);
    tab.writes++;
    writes.incrementAndGet();
    return Answer.json(200, Map.of("updatedRows", written.size()));
  }

  private Tab tabOf(MatchResult range) {
    return tabs.get(range.group(1).replace("''", "'"));
  }

  private static List<List<Object>> ragged(List<List<Object>> rows) {
    return withoutEnd(rows.stream().map(row -> withoutEnd(row, "")).toList(), List.of());
  }

  private static <T> List<T> withoutEnd(List<T> items, T blank) {
    int end = items.size();
    while (end > 0 && items.get(end - 1).equals(blank)) {
      end--;
    }
    return items.subList(0, end);
  }

  private static Answer error(int code, String message) {
    return Answer.json(code, Map.of("error", Map.of("code", code, "message", message)));
  }

  private static KeyPair newKey() {
    try {
      KeyPairGenerator keys = KeyPairGenerator.getInstance("RSA");
      keys.initialize(2_048);
      return keys.generateKeyPair();
    } catch (GeneralSecurityException impossible) {
      throw new AssertionError(impossible);
    }
  }
}
