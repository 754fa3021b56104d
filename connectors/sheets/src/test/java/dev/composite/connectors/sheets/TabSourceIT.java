package dev.composite.connectors.sheets;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.table.ActivityCode;
import dev.composite.job.poll.ReadOptions;
import dev.composite.servers.FakeService;
import dev.composite.servers.FakeSheets;
import dev.composite.testkit.SourceContract;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TabSourceIT extends SourceContract {
  private static final String TAB = "Anna's tab/2";

  private final FakeSheets google = new FakeSheets();

  @Override
  protected String source() {
    return "connection: google, spreadsheet: " + FakeSheets.ID + ", sheet: \"" + TAB + "\"";
  }

  @Override
  protected void fill(Map<String, String> rows) {
    google.tab(TAB).cells =
        Stream.concat(
                Stream.of(List.<Object>of("id", "name")),
                new TreeMap<>(rows)
                    .entrySet().stream().map(row -> List.<Object>of(row.getKey(), row.getValue())))
            .toList();
  }

  @Override
  protected boolean breakMidway() {
    google.fault = FakeService.Fault.CUT_OFF;
    return true;
  }

  @Override
  protected Optional<String> byChanges() {
    return Optional.empty();
  }

  @Test
  void theTabOfAnAddressIsReadAsAWorkbookIs() throws Exception {
    google.tab("Other");
    FakeSheets.Tab tab = google.tab("Plan");
    tab.cells =
        List.of(
            List.of("Plan for 2027"),
            List.of(),
            List.of("id", "region", "amount", "when", "note"),
            List.of(
                "007",
                "West",
                0.1 + 0.2,
                new FakeSheets.Serial(46_388, "1/1/2027", "DATE", "M/d/yyyy"),
                "a_x0041_\r<&\u0001"),
            List.of(
                "008",
                "",
                2,
                new FakeSheets.Serial(46_388.5, "1/1/2027 12:00:00", "DATE_TIME", "")),
            List.of(
                "009", "East", 3, new FakeSheets.Serial(46_388.75, "Jan 1", "DATE", "mmm d"), true),
            List.of(
                "010",
                "East",
                4,
                new FakeSheets.Serial(0.25, "6:00:00", "TIME", "[h]:mm:ss"),
                new FakeSheets.Serial(0.25, "6:00:00", "TIME", "h:mm:ss")),
            List.of("011", "", 0, "", "#N/A (Did not find value 'x' in VLOOKUP evaluation.)"),
            List.of("Total", "", 9.3));
    tab.merges =
        List.of(
            Map.of(
                "startRowIndex", 3, "endRowIndex", 5, "startColumnIndex", 1, "endColumnIndex", 2));
    String address =
        "https://docs.google.com/spreadsheets/d/" + FakeSheets.ID + "/edit?gid=2#gid=2";
    table.define(
        connections(),
        "timezone: Europe/Oslo\nsources: [{alias: s, connection: google, spreadsheet: '"
            + address
            + "', key: [id]}]\ncolumns: all");

    table.build();
    assertThat(table.complaints()).isEmpty();
    assertThat(table.typedRows())
        .containsExactly(
            "[\"007\",\"West\",0.3,{\"date\":\"2027-01-01\"},\"a_x0041_\\r<&\\u0001\"]",
            "[\"008\",\"West\",2,{\"timestamp\":\"2027-01-01T11:00:00Z\"},null]",
            "[\"009\",\"East\",3,{\"date\":\"2027-01-01\"},true]",
            "[\"010\",\"East\",4,0.25,\"06:00:00\"]",
            "[\"011\",null,0,null,\"#N/A\"]");
  }

  @Test
  void aSpreadsheetThatIsNotSharedNamesWhomToShareItWith() throws Exception {
    google.isShared = false;
    table.define(connections(), source(), "");

    assertThat(table.build()).containsExactly(ActivityCode.SOURCE_UNREADABLE);
    assertThat(table.complaints()).contains("Share it with " + google.email + " as a viewer");
  }

  @Test
  void reuseSavesTheSecondDownload() throws Exception {
    fill(Map.of("1", "Anna"));
    table.define(connections().replaceFirst("}$", ", reuse: true}"), source(), "");
    table.build(ReadOptions.Reread.REUSED);
    google.requests.set(0);

    assertThat(table.build(ReadOptions.Reread.REUSED)).isEmpty();
    assertThat(table.rows()).isEqualTo(Map.of("1", "Anna"));
    assertThat(google.requests).hasValue(0);
  }

  @Test
  void anEmptyTabIsNeverAnEmptySource() throws Exception {
    google.tab(TAB);
    table.define(connections(), source(), "");

    assertThat(table.build()).containsExactly(ActivityCode.SOURCE_UNREADABLE);
    assertThat(table.complaints()).contains("has no header");
  }

  @AfterEach
  void stop() {
    google.close();
  }

  @Override
  public String connections() {
    return "google: " + google.connection();
  }

  @Override
  public Optional<String> connectionsWith(String secret) {
    return Optional.of("google: " + google.connection(secret));
  }

  @Override
  public AutoCloseable outage() {
    return google.fail(FakeService.Fault.THROTTLED);
  }
}
