package dev.composite.connectors.adaptive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.table.ActivityCode;
import dev.composite.job.poll.ReadOptions;
import dev.composite.servers.FakeAdaptive;
import dev.composite.servers.FakeService;
import dev.composite.testkit.SourceContract;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ExportIT extends SourceContract {
  private static final String CELLS =
      "sources: [{alias: s, connection: adaptive, version: Budget, accounts: ['4000'], dimensions:"
          + " [Product], from: 01/2027, to: 12/2027, key: [account, level, Product, period]}]\n"
          + "columns: all";

  private final FakeAdaptive adaptive = new FakeAdaptive();

  @Override
  protected String source() {
    return "connection: adaptive, version: Budget, sheet: People";
  }

  @Override
  protected void fill(Map<String, String> rows) {
    adaptive.sheet =
        Stream.concat(
                Stream.of(List.of("id", "name")),
                new TreeMap<>(rows)
                    .entrySet().stream().map(row -> List.of(row.getKey(), row.getValue())))
            .toList();
  }

  @Override
  protected boolean breakMidway() {
    adaptive.fault = FakeService.Fault.CUT_OFF;
    return true;
  }

  @Test
  void eachCellThatIsNotBlankIsARowAndAShortExportIsUnreadable() throws Exception {
    adaptive.cells.putAll(
        Map.of(
            "4000/EAST/Bolts/01/2027",
            "1.50",
            "4000/WEST/Bolts/02/2027",
            "0",
            "4100/WEST/Bolts/02/2027",
            "9"));
    table.define(connections(), CELLS);
    List<String> rows =
        List.of(
            "[\"4000\",\"Name of 4000\",\"EAST\",\"Name of EAST\",\"Bolts\",\"01/2027\",1.5]",
            "[\"4000\",\"Name of 4000\",\"WEST\",\"Name of WEST\",\"Bolts\",\"02/2027\",0]");
    assertThat(table.build()).isEmpty();
    assertThat(table.typedRows()).isEqualTo(rows);

    adaptive.dropsARow = true;
    assertThat(table.build()).containsExactly(ActivityCode.SOURCE_UNREADABLE);
    assertThat(table.complaints()).contains("says that it has sent 2");
    assertThat(table.typedRows()).isEqualTo(rows);
  }

  @Test
  void cellsAddUpOnceAndInOneCurrencyOverAllOfTime() throws Exception {
    adaptive.currencyOfEast = "EUR";
    adaptive.cells.putAll(Map.of("4000/EAST/01/2027", "10", "4100/WEST/02/2027", "1"));
    String total =
        """
        sources:
          - {alias: s, connection: adaptive, version: Budget, accounts: [Income], levels: [HQ]%s}
        total: true
        columns: [{name: all, rollup: sum, from: s.value}]
        """;
    table.define(connections(), total.formatted(""));
    assertThat(table.build()).isEmpty();
    assertThat(table.typedRows()).containsExactly("[21]");

    table.define(connections(), total.formatted(", currency: local"));
    assertThat(table.build()).isEmpty();
    assertThat(table.typedRows()).containsExactly("[11]");
  }

  @Test
  void aUserAssignedSheetsNumbersAndDatesAreValues() throws Exception {
    adaptive.sheetsAreUserAssigned = true;
    adaptive.sheet =
        List.of(List.of("id", "start", "pay"), List.of("007", "8/30/2025", "1200.500000000"));
    table.define(connections(), "sources: [{alias: s, " + source() + "}]\ncolumns: all");

    assertThat(table.build()).isEmpty();
    assertThat(table.typedRows()).containsExactly("[\"007\",{\"date\":\"2025-08-30\"},1200.5]");
  }

  @Test
  void aFailureInAReplyOfHttp200HasAllOfAdaptivesWords() throws Exception {
    table.define(connections(), source().replace("Budget", "Bugdet"), "");

    assertThat(table.build()).containsExactly(ActivityCode.SOURCE_UNREADABLE);
    assertThat(table.complaints()).contains("Check the log; The version does not exist");
  }

  @Test
  void aWorkdayTokenIsRenewedAndAWrongRefreshTokenIsTriedOnce() throws Exception {
    fill(Map.of("1", "Anna"));
    table.define(
        "adaptive: " + adaptive.workdayConnection(FakeAdaptive.REFRESH_TOKEN), source(), "");
    assertThat(table.build()).isEmpty();
    adaptive.token = "second-token";
    assertThat(table.build()).isEmpty();

    adaptive.refusedLogins.set(0);
    table.define("adaptive: " + adaptive.workdayConnection("wrong"), source(), "");
    table.build();
    assertThat(table.build()).containsExactly(ActivityCode.SOURCE_UNREADABLE);
    assertThat(adaptive.refusedLogins).hasValue(1);
  }

  @Test
  void reuseSavesTheSecondExport() throws Exception {
    fill(Map.of("1", "Anna"));
    table.define(connections().replaceFirst("}$", ", reuse: true}"), source(), "");
    table.build(ReadOptions.Reread.REUSED);
    adaptive.requests.set(0);

    assertThat(table.build(ReadOptions.Reread.REUSED)).isEmpty();
    assertThat(adaptive.requests).hasValue(0);
  }

  @Test
  void itListsWhatPeoplePickFrom() throws Exception {
    table.define(connections(), source(), "");
    NamedConnection connection = table.definition().plan().connections().get(0);
    AdaptiveConnector connector = new AdaptiveConnector();

    assertThat(connector.list(connection)).contains(List.of("Budget"));
    assertThat(connector.choices(connection, "", "accounts"))
        .contains(List.of("Income", "4000", "4100"));
    assertThat(connector.choices(connection, "", "levels")).contains(List.of("HQ", "WEST", "EAST"));
    assertThat(connector.choices(connection, "", "dimensions")).contains(List.of("Product"));
  }

  @AfterEach
  void stop() {
    adaptive.close();
  }

  @Override
  public String connections() {
    return "adaptive: " + adaptive.connection();
  }

  @Override
  public Optional<String> connectionsWith(String secret) {
    return Optional.of("adaptive: " + adaptive.connection(secret));
  }

  @Override
  public AutoCloseable outage() {
    return adaptive.fail(FakeService.Fault.THROTTLED);
  }
}
