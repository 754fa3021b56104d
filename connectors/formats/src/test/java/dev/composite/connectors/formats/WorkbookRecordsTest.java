package dev.composite.connectors.formats;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.spi.ConnectorException;
import dev.composite.spi.FileSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WorkbookRecordsTest {
  private static final String HEADER = "<row r='1'>" + TestFiles.text("A1", "value") + "</row>";

  @TempDir private Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ><v>-20.420000000000002</v>          | false | -20.42
          s='4'><v>1.5</v>                     | false | 1.5
          s='1'><v>46023</v>                   | false | 2026-01-01
          s='1'><v>41051</v>                   | true  | 2016-05-23
          s='1'><v>1</v>                       | false | 1900-01-01
          s='2'><v>46023.604166666664</v>      | false | 2026-01-01T13:30:00Z
          s='3'><v>0.25</v>                    | false | 06:00:00
          t='s'><v>0</v>                       | false | rich text
          t='b'><v>1</v>                       | false | true
          t='e'><f>1/0</f><v>#DIV/0!</v>       | false | #DIV/0!
          ><f>1+1</f><v>2</v>                  | false | 2
          s='1'><f>TODAY()</f><v>46023</v>     | false | 2026-01-01
          t='str'><f>A1</f><v>007</v>          | false | 007
          s='1' t='d'><v>2026-02-01T00:00:00</v> | false | 2026-02-01
          t='d'><v>2026-02-01</v>              | false | 2026-02-01
          s='2' t='d'><v>2026-02-01T08:15:00.000Z</v> | false | 2026-02-01T07:15:00Z
          s='3' t='d'><v>08:15:00</v>          | false | 08:15:00
          t='inlineStr'><is><t>a</t><rPh><t>b</t></rPh></is> | false | a
          ><f>1+1</f><v/>                      | false | #NOT_CALCULATED
          ><f>1+1</f>                          | false | #NOT_CALCULATED
          ><f>""</f><v>0</v>                   | false | 0
          """)
  void aCellIsWhatItsSheetShows(String cell, boolean from1904, String shown) throws IOException {
    assertThat(read("", from1904, HEADER + "<row r='2'><c r='A2' " + cell + "</c></row>").lines)
        .containsExactly(List.of("value"), List.of(shown));
  }

  @Test
  void aFormulaWithoutAValueIsEmptyUnlessTheWorkbookWasNeverCalculated() throws IOException {
    String rows = HEADER + "<row r='2'><c r='A2' t='str'><f>B2</f><v></v></c></row>";
    assertThat(read("", false, rows).lines).containsExactly(List.of("value"));

    Map<String, String> parts = TestFiles.workbook(false, rows);
    parts.compute(
        "xl/workbook.xml",
        (part, xml) -> xml.replace("</workbook>", "<calcPr fullCalcOnLoad='1'/></workbook>"));
    FileSource origin =
        TestFiles.origin(folder, "columns: all\nsources: [{alias: s, file: a.xlsx}]");
    assertThat(TestFiles.read("a.xlsx", TestFiles.zip(parts), origin).lines)
        .endsWith(List.of("#NOT_CALCULATED"));
  }

  @Test
  void aTableIsFoundBelowItsTitleOrByItsRange() throws IOException {
    String rows =
        "<row r='1'>"
            + TestFiles.text("B1", "Sales")
            + "</row><row r='3'>"
            + TestFiles.text("B3", "id")
            + TestFiles.text("C3", "note")
            + "</row><row r='4'><c r='B4'><v>1</v></c><c r='C4' t='s'><v>1</v></c></row><row r='9'>"
            + TestFiles.text("C9", "Total")
            + "</row>";
    TestFiles whole = read("", false, rows);
    assertThat(whole.lines)
        .containsExactly(List.of("id", "note"), List.of("1", "one\rtwo"), List.of("", "Total"));
    assertThat(whole.assumptions).containsExactly("the sheet `Data`", "header on row 3");
    assertThat(read(", sheet: 2, range: 'B3:B8'", false, rows).lines)
        .containsExactly(List.of("id"), List.of("1"));
    assertThatThrownBy(() -> read(", sheet: Date", false, rows))
        .hasMessageContaining("no sheet `Date`")
        .hasMessageContaining("`Data`");
    assertThatThrownBy(() -> read(", sheet: Old", false, rows))
        .hasMessageContaining("has no header");
  }

  @Test
  void aDamagedOrOversizedWorkbookIsUnreadable() {
    assertThatThrownBy(
            () -> read("", false, HEADER + "<row r='2'><c r='ZZZZZZ2'><v>1</v></c></row>"))
        .hasMessageContaining("damaged");
    assertThatThrownBy(
            () -> read("", false, HEADER + "<row r='2'><c r='A2' t='s'><v>999999999</v></c></row>"))
        .hasMessageContaining("damaged");
    assertThatThrownBy(() -> read("", false, HEADER + "<row r='2'><c>"))
        .isInstanceOf(ConnectorException.class)
        .hasMessageContaining("damaged");
    assertThatThrownBy(
            () ->
                read(
                    "",
                    false,
                    HEADER + "<row r='2'>" + TestFiles.text("A2", "x".repeat(17 << 20)) + "</row>"))
        .hasMessageContaining("limit of 16 MB");
  }

  private TestFiles read(String properties, boolean from1904, String rows) throws IOException {
    return read(properties, TestFiles.workbook(from1904, rows));
  }

  private TestFiles read(String properties, Map<String, String> parts) throws IOException {
    FileSource origin =
        TestFiles.origin(
            folder,
            "timezone: Europe/Oslo\ncolumns: all\nsources: [{alias: s, file: a.xlsx"
                + properties
                + "}]");
    return TestFiles.read("a.xlsx", TestFiles.zip(parts), origin);
  }

  @Test
  void notesAboveTheHeaderAndTheIndentationOfXmlAreNoData() throws IOException {
    String rows =
        "<row r='1'>"
            + TestFiles.text("A1", "Draft")
            + TestFiles.text("C1", "Do not share")
            + "</row><row r='2'>"
            + TestFiles.text("A2", "id")
            + TestFiles.text("B2", "name")
            + TestFiles.text("C2", "age")
            + "</row><row r='3'><c r='A3'><v>1</v></c><c r='B3' t='inlineStr'>\n"
            + "  <is>\n"
            + "    <t>Ann</t>\n"
            + "  </is>\n"
            + "  </c><c r='C3'><v>40</v></c></row>";
    assertThat(read("", false, rows).lines)
        .containsExactly(List.of("id", "name", "age"), List.of("1", "Ann", "40"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 |                       | value~#NOT_CALCULATED~#NOT_CALCULATED
          7 |                       | value~0~7
          0 | , asWritten: formulas | value~0~0
          """)
  void zerosAreNoResultsIfTheWorkbookAsksForACalculationAndHasNoOthers(
      int second, String properties, String table) throws IOException {
    String rows =
        HEADER
            + "<row><c><f>B2</f><v>0</v></c></row><row><c><f>B3</f><v>"
            + second
            + "</v></c></row>";
    Map<String, String> parts = TestFiles.workbook(false, rows);
    replace(parts, "xl/workbook.xml", "</workbook>", "<calcPr fullCalcOnLoad='1'/></workbook>");
    assertThat(read(requireNonNullElse(properties, ""), parts).table()).isEqualTo(table);
  }

  @Test
  void everyCellOfAnArrayFormulaThatWasNeverCalculatedLacksItsValue() throws IOException {
    String zero = "<row><c><v>0</v></c></row>";
    Map<String, String> parts =
        TestFiles.workbook(
            false,
            HEADER + "<row><c><f t='array' ref='A2:A3'>B2:B3</f><v>0</v></c></row>" + zero + zero);
    replace(parts, "xl/workbook.xml", "</workbook>", "<calcPr fullCalcOnLoad='1'/></workbook>");
    assertThat(read("", parts).table()).isEqualTo("value~#NOT_CALCULATED~#NOT_CALCULATED~0");
  }

  @Test
  void rowsWithoutReferencesSharedFormulasAndStrictNamespacesAreRead() throws IOException {
    String rows =
        row("id", "days")
            + "<row><c r='A2'><v>1</v></c><c r='B2'><f t='shared' ref='B2:B3'"
            + " si='0'>DAYS360(C2,D2)</f><v>30</v></c></row><row><c/><c><f t='shared'"
            + " si='0'/><v>60</v></c></row>";
    Map<String, String> parts = TestFiles.workbook(false, rows);
    replace(
        parts,
        "xl/workbook.xml",
        "schemas.openxmlformats.org/officeDocument/2006",
        "purl.oclc.org/ooxml/officeDocument");
    assertThat(read("", parts).table()).isEqualTo("id,days~1,30~,60");
  }

  @Test
  void aMergedCellIsInEachOfItsRowsThatHasAnythingElse() throws IOException {
    String rows =
        row("region", "Sales", "")
            + row("", "units", "amount")
            + row("North", "1", "10")
            + row("", "2", "20")
            + row("South", "3", "5")
            + row("", "", "")
            + row("", "4", "6");
    Map<String, String> parts = TestFiles.workbook(false, rows);
    replace(
        parts,
        "xl/worksheets/b.xml",
        "</sheetData>",
        Stream.of("A5:A6", "C5:C6", "A1:A2", "B1:C1", "A3:A4")
            .map(area -> "<mergeCell ref='" + area + "'/>")
            .collect(joining("", "</sheetData><mergeCells>", "</mergeCells>")));

    TestFiles seen = read("", parts);
    assertThat(seen.table()).isEqualTo("region,units,amount~North,1,10~North,2,20~South,3,5~,4,6");
    assertThat(seen.assumptions).anyMatch(assumed -> assumed.contains("merged-cells"));
    assertThat(read(", asWritten: merged-cells", parts).table()).contains("~,2,20~");
    assertThat(read(", range: 'A4:B4', header: [region, units]", parts).table())
        .isEqualTo("region,units~North,2");
  }

  @Test
  void aTablesTotalsRowIsNoDataWhateverItCalculates() throws IOException {
    Map<String, String> parts =
        TestFiles.workbook(
            false, row("item", "price") + row("nut", "10") + row("bolt", "21") + row("", "21"));
    parts.put(
        "xl/worksheets/_rels/b.xml.rels",
        "<Relationships><Relationship Id='t' Type='x/table'"
            + " Target='../tables/t.xml'/></Relationships>");
    parts.put("xl/tables/t.xml", "<table ref='A1:B4' totalsRowCount='1'/>");
    assertThat(read("", parts).table()).isEqualTo("item,price~nut,10~bolt,21");
    assertThat(read(", asWritten: totals", parts).table()).endsWith("~,21");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Total   | SUBTOTAL(9,B2:B3)                   | false
          Visible | SUBTOTAL(109,$B$2:$B$3)             | false
          ''      | ROUND(_xlfn.AGGREGATE(9,5,B2:B3),2) | false
          Mean    | SUBTOTAL(101,Sales[price])          | false
          Shown   | SUBTOTAL(9,B5:B9)                   | false
          ''      | SUM(B2:B3)                          | false
          Total N | SUM(B2:B3)                          | false
          pin     | SUM(B2:B3)                          | true
          pin     | SUBTOTAL(9,Other!B2:B3)             | true
          pin     | SUBTOTAL(9,C4:F4)                   | true
          pin     | SUBTOTAL(3,A$2:A4)                  | true
          pin     | SUBTOTAL(3,A$1:A3)                  | true
          pin     | SUBTOTAL(103,Sales[[#This Row],[item]]) | true
          pin     | _xlfn.AGGREGATE(4,5,B$1:B3)+1       | true
          pin     | C4/SUBTOTAL(9,B2:B3)                | true
          """)
  void aRowThatSubtotalsOtherRowsIsNoData(String label, String formula, boolean isData)
      throws IOException {
    String rows =
        row("item", "price")
            + row("nut", "10")
            + row("bolt", "21")
            + row(label).replace("</row>", "<c><f>" + formula + "</f><v>7</v></c></row>");
    assertThat(read("", false, rows).table())
        .isEqualTo("item,price~nut,10~bolt,21" + (isData ? "~pin,7" : ""));
    assertThat(read(", asWritten: totals", false, rows).table()).endsWith(",7");
  }

  @ParameterizedTest
  @ValueSource(strings = {"SUM(C2:C3)", "SUM(B2)", "SUM(B2:B3)*0.2", "SUM(B2:B3,5)", "SUM(fees)"})
  void aRowWithoutALabelStaysUnlessItOnlyAddsUpItsColumn(String formula) throws IOException {
    String last = row("").replace("</row>", "<c><f>" + formula + "</f><v>7</v></c></row>");
    String rows = row("item", "price") + row("nut", "10") + row("bolt", "21") + last;
    assertThat(read("", false, rows).table()).endsWith("~,7");
  }

  @Test
  void aSumOfRowsOutsideTheRangeIsData() throws IOException {
    String sum = row("Total N").replace("</row>", "<c><f>SUM(B1:B2)</f><v>31</v></c></row>");
    String rows = row("nut", "10") + row("bolt", "21") + row("area", "net") + sum;
    assertThat(read(", range: 'A3:B'", false, rows).table()).isEqualTo("area,net~Total N,31");
  }

  @Test
  void aSharedFormulaIsASubtotalWhereItsFirstIs() throws IOException {
    String rows =
        row("n", "price")
            + "<row><c><f t='shared' si='0'>SUBTOTAL(3,B$2:B2)</f><v>1</v></c><c><v>5</v></c></row>"
            + "<row><c/><c><f t='shared' si='1'>SUBTOTAL(9,B2:B2)</f><v>5</v></c></row>"
            + "<row><c><f t='shared' si='0'/><v>2</v></c><c><v>6</v></c></row>"
            + "<row><c/><c><f t='shared' si='1'/><v>6</v></c></row>";
    TestFiles read = read("", false, rows);
    assertThat(read.table()).isEqualTo("n,price~1,5~2,6");
    assertThat(read.assumptions)
        .contains("a subtotal formula on row 3 and 1 more (unless `asWritten: [totals]`)");
  }

  private static String row(String... cells) {
    return Stream.of(cells)
        .map(cell -> "<c t='inlineStr'><is><t>" + cell + "</t></is></c>")
        .collect(joining("", "<row>", "</row>"));
  }

  private static void replace(Map<String, String> parts, String part, String old, String fresh) {
    parts.put(part, parts.get(part).replace(old, fresh));
  }

  @Test
  void aWorkbookNeedsNoStyles() throws IOException {
    Map<String, String> parts =
        TestFiles.workbook(false, HEADER + "<row r='2'><c r='A2'><v>1.5</v></c></row>");
    parts.remove("xl/styles.xml");
    parts.compute(
        "[Content_Types].xml", (part, xml) -> xml.replaceAll("<Override[^>]*styles[^>]*>", ""));
    FileSource origin =
        TestFiles.origin(folder, "columns: all\nsources: [{alias: s, file: a.xlsx}]");
    assertThat(TestFiles.read("a.xlsx", TestFiles.zip(parts), origin).lines)
        .containsExactly(List.of("value"), List.of("1.5"));
  }
}
