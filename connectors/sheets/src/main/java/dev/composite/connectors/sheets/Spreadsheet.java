package dev.composite.connectors.sheets;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.composite.config.connection.NamedConnection;
import dev.composite.config.value.Json;
import dev.composite.connectors.http.Clients;
import dev.composite.connectors.http.Quota;
import dev.composite.connectors.http.WebService;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.ScratchFile;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.io.HttpClientResponseHandler;
import org.apache.hc.core5.http.io.support.ClassicRequestBuilder;

/**
 * The calls of the Sheets API, on one spreadsheet. Each throws a {@link ConnectorException} unless
 * it has a whole answer.
 */
final class Spreadsheet {
  /** How a cell that holds a date, a time or a duration is given. */
  enum Dates {
    SERIAL_NUMBER,
    FORMATTED_STRING
  }

  private static final int QUOTA_STEPS = 3;

  private final WebService service;
  private final GoogleOptions options;
  private final ServiceAccount account;
  private final String id;
  private final boolean edits;

  /** Whether it is to be edited decides which right a message asks for. */
  Spreadsheet(NamedConnection connection, TabAddress address, boolean edits) {
    service = new WebService(connection, "Google Sheets");
    options = connection.resolve().options(GoogleOptions.class);
    account = new ServiceAccount(service, options);
    id = address.id();
    this.edits = edits;
  }

  List<Tab> tabs() {
    JsonNode reply =
        call(
            ClassicRequestBuilder.get(address(id))
                .addParameter("fields", "sheets.properties,sheets.merges"),
            WebService::json);
    return reply.path("sheets").valueStream().map(Tab::of).toList();
  }

  /** All of a tab in one request, and so of one moment. It is for {@link CellRows}. */
  void download(Tab tab, Dates dates, ScratchFile into) {
    call(
        ClassicRequestBuilder.get(address(id, "values", tab.range()))
            .addParameter("valueRenderOption", "UNFORMATTED_VALUE")
            .addParameter("dateTimeRenderOption", dates.name())
            .addParameter("prettyPrint", "false"),
        reply -> WebService.content(reply).transferTo(into.output()));
  }

  /** A cell's {@code type} and {@code pattern}. */
  JsonNode numberFormat(Tab tab, String cell) {
    return call(
            ClassicRequestBuilder.get(address(id))
                .addParameter("ranges", tab.range() + "!" + cell)
                .addParameter("includeGridData", "true")
                .addParameter("fields", "sheets.data.rowData.values.effectiveFormat.numberFormat"),
            WebService::json)
        .at("/sheets/0/data/0/rowData/0/values/0/effectiveFormat/numberFormat");
  }

  /**
   * Nothing is parsed as if it were typed, so text stays text. Returns the number of rows written.
   *
   * @param top counts from 0
   * @param rows each a JSON array
   */
  long write(Tab tab, long top, List<String> rows) {
    return call(
            ClassicRequestBuilder.put(
                    address(id, "values", tab.range() + "!" + Tab.cell(top, 0))
                        + "?valueInputOption=RAW")
                .setEntity(
                    "{\"values\":[" + String.join(",", rows) + "]}", ContentType.APPLICATION_JSON),
            WebService::json)
        .path("updatedRows")
        .asLong();
  }

  /** A write of no cells, which only an editor may make. */
  void checkEditable() {
    ClassicHttpRequest request =
        post(
                address(id, "values") + ":batchUpdate",
                Map.of("valueInputOption", "RAW", "data", List.of()))
            .build();
    send(request, reply -> reply.getCode() == HttpStatus.SC_BAD_REQUEST || requireSuccess(reply));
  }

  Tab addTab(String title, GridSize size, boolean hidden) {
    Map<String, Object> properties =
        Map.of("title", title, "hidden", hidden, "gridProperties", grid(size));
    update(List.of(Map.of("addSheet", Map.of("properties", properties))));
    TabAddress added = new TabAddress(id, title);
    List<Tab> tabs = tabs();
    return added.findAmong(tabs).orElseThrow(() -> added.notAmong(tabs));
  }

  void resize(Tab tab, GridSize size) {
    Map<String, Object> request =
        Map.of(
            "properties",
            Map.of("sheetId", tab.id(), "gridProperties", grid(size)),
            "fields",
            "gridProperties.rowCount,gridProperties.columnCount");
    update(List.of(Map.of("updateSheetProperties", request)));
  }

  void delete(Tab tab) {
    update(List.of(deletion(tab)));
  }

  /** Pastes one tab's values over another's and deletes it, both or neither. Formats stay. */
  void moveValues(Tab from, Tab to, GridSize size) {
    Map<String, Object> paste =
        Map.of(
            "source", area(from, size), "destination", area(to, size), "pasteType", "PASTE_VALUES");
    update(List.of(Map.of("copyPaste", paste), deletion(from)));
  }

  private static Map<String, Object> deletion(Tab tab) {
    return Map.of("deleteSheet", Map.of("sheetId", tab.id()));
  }

  private static Map<String, Long> grid(GridSize size) {
    return Map.of("rowCount", size.rows(), "columnCount", size.columns());
  }

  private static Map<String, Long> area(Tab tab, GridSize size) {
    return Map.of(
        "sheetId", tab.id(),
        "startRowIndex", 0L,
        "endRowIndex", size.rows(),
        "startColumnIndex", 0L,
        "endColumnIndex", size.columns());
  }

  private void update(List<Map<String, Object>> requests) {
    call(post(address(id) + ":batchUpdate", Map.of("requests", requests)), WebService::json);
  }

  private static ClassicRequestBuilder post(String address, Map<String, Object> body) {
    return ClassicRequestBuilder.post(address)
        .setEntity(Json.write(body), ContentType.APPLICATION_JSON);
  }

  private URI address(String... parts) {
    String base = requireNonNullElse(options.endpoint(), "https://sheets.googleapis.com");
    return service.address(service.address(base, "v4", "spreadsheets").toString(), parts);
  }

  private <T> T call(ClassicRequestBuilder request, HttpClientResponseHandler<T> reader) {
    return send(
        request.build(),
        reply -> {
          requireSuccess(reply);
          return reader.handleResponse(reply);
        });
  }

  private <T> T send(ClassicHttpRequest request, HttpClientResponseHandler<T> reader) {
    request.setHeader(HttpHeaders.AUTHORIZATION, "Bearer " + account.token());
    String counted = request.getMethod().equals("GET") ? "reads of " : "writes of ";
    new Quota(counted + account.email(), options.quota(), Duration.ofMinutes(1), QUOTA_STEPS)
        .take();
    return service.call(request, reader);
  }

  private boolean requireSuccess(ClassicHttpResponse reply) throws IOException {
    int status = reply.getCode();
    if (status == HttpStatus.SC_OK) {
      return true;
    }
    String what =
        "Connection `%s` cannot %s the spreadsheet %s"
            .formatted(service.connection().name(), edits ? "write" : "read", id);
    IOException words =
        new IOException(WebService.json(reply).at("/error/message").asText("it answers " + status));
    if (status == HttpStatus.SC_UNAUTHORIZED) {
      account.forgetToken();
      throw ConnectorException.unavailable(what, words, "Check its key.")
          .retryIn(Clients.USUAL_PAUSE);
    }
    throw ConnectorException.unavailable(
        what,
        words,
        switch (status) {
          case HttpStatus.SC_FORBIDDEN ->
              "Share it with %s as %s, and check that the Sheets API is enabled in that account's project."
                  .formatted(account.email(), edits ? "an editor" : "a viewer");
          case HttpStatus.SC_NOT_FOUND -> "Check `spreadsheet`.";
          default ->
              "Check that it is a Google spreadsheet, and not an uploaded workbook, and that it has"
                  + " room.";
        });
  }
}
