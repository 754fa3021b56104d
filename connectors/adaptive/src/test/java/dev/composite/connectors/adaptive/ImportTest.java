package dev.composite.connectors.adaptive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.config.connection.NamedConnection;
import dev.composite.servers.FakeAdaptive;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.WholeTableTarget;
import dev.composite.testkit.DirectDelivery;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ImportTest {
  private static final String HEADER = "Account,Level,month,amount";

  private final FakeAdaptive adaptive = new FakeAdaptive();
  private final DirectDelivery job = new DirectDelivery();
  private final NamedConnection connection =
      DirectDelivery.connection(AdaptiveOptions.class, adaptive.connection());
  private final WholeTableTarget sheet =
      DirectDelivery.plan(
          new VersionOptions("Budget", "People", true, null, null, null, null, null), connection);

  @AfterEach
  void stop() {
    adaptive.close();
  }

  @Test
  void rowsThatCannotBeCellsAreRefusedByTheirKeys() throws IOException {
    Map<String, String> refused =
        job.deliver(
            cells(null),
            HEADER,
            "4000,WEST,01/2027,1",
            "4000,WEST,01/2027,2",
            "4000,A|B,01/2027,3",
            "4000,EAST,01/2027,many",
            "4000,,01/2027,5");

    assertThat(refused).containsOnlyKeys("2", "3", "4", "5");
    assertThat(refused.toString()).contains("same cell", "holds a |", "not a number", "is empty");
    assertThat(adaptive.cells).isEqualTo(Map.of("4000/WEST/01/2027", "1"));
  }

  @Test
  void aCellThatIsNamedInAnotherWayIsNotClearedAfterItIsWritten() throws IOException {
    job.deliver(cells(null), HEADER, "4000,WEST,01/2027,1");
    job.deliver(cells(null), HEADER + ",Product", "4000,WEST,01/2027,1,");

    assertThat(adaptive.cells).isEqualTo(Map.of("4000/WEST/01/2027", "1"));
  }

  @Test
  void totalsSpansAndOtherCurrenciesAreRefusedAndADateFindsItsPeriod() throws IOException {
    adaptive.monthCodes = "P%02d-F27";
    adaptive.currencyOfEast = "EUR";
    Map<String, String> refused =
        job.deliver(
            cells(null),
            HEADER,
            "4000,WEST,2027-02-28,1",
            "Income,WEST,2027-02-28,2",
            "4000,WEST,FY-2027,3",
            "4000,EAST,2027-01-01,4",
            "4000,WEST,2026-12-31,5");
    assertThat(adaptive.cells).isEqualTo(Map.of("4000/WEST/P02-F27", "1"));
    assertThat(refused).containsOnlyKeys("2", "3", "4", "5");
    assertThat(refused.toString())
        .contains("total of other accounts", "span", "`currency", "2026-12-31");

    job.deliver(cells("local"), HEADER, "4000,EAST,2027-01-01,6");
    assertThat(adaptive.cells).containsEntry("4000/EAST/P01-F27", "6");
  }

  @Test
  void aUserAssignedSheetIsWrittenAndAWarningNamesItsRow() throws IOException {
    adaptive.sheetsAreUserAssigned = true;

    assertThat(job.deliver(sheet, "id,name", "1,Anna", "2,nobody").get(WholeTableTarget.THE_IMPORT))
        .contains("A value does not exist (name: nobody)")
        .doesNotContain("successful");
    assertThat(adaptive.sheet).hasSize(2);
  }

  @Test
  void aSheetThatKeepsItsOldRowsIsNotAddedToAgain() throws IOException {
    adaptive.appends = true;
    adaptive.sheet = List.of(List.of("id", "name"), List.of("0", ""));

    assertThat(job.deliver(sheet, "id,name", "1,Anna"))
        .containsOnlyKeys(WholeTableTarget.THE_IMPORT);
    assertThatThrownBy(() -> job.deliver(sheet, "id,name", "1,Anna"))
        .isInstanceOf(ConnectorException.class)
        .hasMessageContaining("left more rows than it sent");
    assertThat(adaptive.imports).hasValue(1);
  }

  private WholeTableTarget cells(String currency) {
    return DirectDelivery.plan(
        new VersionOptions("Budget", null, null, "month", "amount", null, currency, null),
        connection);
  }
}
