package dev.composite.job.poll;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.job.fetch.Position;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How the forms of a file's numbers and dates are told. */
class PolledFormsTest extends PolledFiles {
  /**
   * Files are divided by a slash. A number in doubt stays as typed, or fails, which is shown as a
   * question mark.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          n;price~1.500;2,50~250;3     | 1500~250     | the decimal comma of other columns in `n`
          n~1.500 / n;p~2,5;a              | 1500~2.5     | the decimal comma of other columns in `n`
          n;p~1.500;2.5 / n;p~2,5;a        | 1.500~2.5    |
          n;price~1.500;2,50~2.5;3     | 1.500~2.5    |
          n,ids~1.500,"1,2"~2,"1,2,3"  | 1.500~2      | a decimal point rather than thousands in `n`
          n;p;q~1.500;2,5;2.5          | ?            |
          n;p~1.500;a~12.250;b~999;c   | ?~?~999      |
          sep=;~n;p~1.500;a            | ?            |
          n;p~1.500;a~12.25;b          | 1.500~12.25  |
          n~$10~€20~30~£0              | ?~?~30~?     |
          n~$10 / n~20 €               | ?~?          |
          n~US$10~C$20                 | ?~?          |
          n~$10~$20 CAD                | ?~?          |
          n~$10~USD 20~US$5~30~€0      | 10~20~5~30~0 |
          n~10 kr~SEK 20               | 10~20        |
          n~10 kr~SEK 20~5 NOK         | ?~?~?        |
          n~100.00 CR~40.00 DR~5Cr~1 Dr. | 100.00~-40.00~5~-1 | CR as positive and DR as negative in `n`
          n~100.00 / n~40.00 CR        | 100.00~-40.00 | CR as negative in `n`
          n~100.00~$40.00DR            | 100.00~-40.00 | DR as negative in `n`
          n~100.00 CR~0                | 100.00~0     | CR as positive in `n`
          n~１２３~－１，２３４．５~￥５~٤٢ | 123~-1234.5~5~42 |
          n;p~1,234;2.50               | 1234         | the decimal point of other columns in `n`
          n;p~1.234 €;2                | 1.234 €      |
          n;p~1.234 €;2.50             | 1.234        |
          n;p~ $-   ;a~$  (2.50);b~- €;c | 0~-2.50~0  |
          n;p~$5;a~-;b                 | 5~0          | a dash for zero in `n`
          n;p~5;a~-;b                  | 5~-          |
          """)
  void numbersAreToldFromTheirColumnAndThenFromOthers(String files, String numbers, String assumed)
      throws Exception {
    define("", "n");
    assertThat(poll(files, Position.START)).isEqualTo(numbers);
    assertThat(String.join(" ", read.schema().assumptions()))
        .contains(requireNonNullElse(assumed, ""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          , currencies: mixed             | n,p~$10,a~€20,b       | 10~20
          , decimal: point                | n,p~$10,a~€20,b       | ?~?
          , types: {n: number}            | n,p~$10,a~€20,b~5,c   | 5
          , where: s.p = "a"              | n,p~$10,a~€20,b~$5,a  | 10~5
          , where: s.n > 1                | n,p~$10,a~€20,b~5,c   | 5
          , delimiter: semicolon          | n;p~1.500;a           | ?
          , decimal: point                | n;p~1.500;a           | 1.500
          , types: {n: date}              | n,p~01/02/2026,a / n,p~,13/02/2026 | 2026-02-01~
          , types: {n: date}              | n~２０２６／１／３１~2026年2月1日 | 2026-01-31~2026-02-01
          """)
  void propertiesSettleWhatCellsCannot(String properties, String files, String values)
      throws Exception {
    define(properties.replace("semicolon", "';'"), "n");
    assertThat(poll(files, Position.START)).isEqualTo(values);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                                     | "$"#,##0.00 | #,##0.00\\ [$€-407]       | ?~?
          , key: [id], read: changes | "$"#,##0.00 | #,##0.00\\ [$€-407]       | ?~?
          , currencies: mixed        | "$"#,##0.00 | #,##0.00\\ [$€-407]       | 10~20
                                     | [$USD]\\ 0  | _("$"* #,##0_);[Red]\\(0\\) | 10~20
                                     | [$£-809]0   | _("$"* #,##0_);[Red]\\(0\\) | ?~?
                                     | "$"0        | 0" days"                  | 10~20
          """)
  void aWorkbooksFormatsShowItsCurrencies(
      String properties, String first, String second, String values) throws Exception {
    define(requireNonNullElse(properties, ""), "n");
    String cell = "<c t='inlineStr'><is><t>%s</t></is></c>";
    String row = "<row><c><v>%d</v></c><c s='%1$d'><v>%1$d0</v></c></row>";
    Map<String, String> parts =
        Map.of(
            "[Content_Types].xml",
            "<Types/>",
            "xl/_rels/workbook.xml.rels",
            "<Relationships><Relationship Id='a' Target='a.xml'/></Relationships>",
            "xl/workbook.xml",
            "<workbook xmlns:r='r'><sheets><sheet name='a' r:id='a'/></sheets></workbook>",
            "xl/styles.xml",
            """
            <styleSheet><numFmts><numFmt numFmtId='164' formatCode='%s'/>
            <numFmt numFmtId='165' formatCode='%s'/></numFmts>
            <cellXfs><xf numFmtId='0'/><xf numFmtId='164'/><xf numFmtId='165'/></cellXfs></styleSheet>
            """
                .formatted(first, second),
            "xl/a.xml",
            "<worksheet><sheetData><row>%s</row>%s</sheetData></worksheet>"
                .formatted(
                    cell.formatted("id") + cell.formatted("n"),
                    row.formatted(1) + row.formatted(2)));
    Path file = folder.resolve("0.txt");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      for (Map.Entry<String, String> part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().getBytes(UTF_8));
      }
    }
    Files.setLastModifiedTime(file, FileTime.from(Instant.EPOCH));

    try (Poller poller = openPoller()) {
      assertThat(poll(poller, Position.START)).isEqualTo(values);
    }
  }

  @Test
  void thousandsBetweenSemicolonsAreInDoubtBelowAFieldsFolderToo() throws Exception {
    Path year = Files.createDirectory(folder.resolve("year=2026"));
    Path file = Files.writeString(year.resolve("0.txt"), "id;n\n1;1.500\n2;999\n");
    Files.setLastModifiedTime(file, FileTime.from(Instant.EPOCH));
    define(", key: [id]", "n");

    try (Poller poller = openPoller()) {
      assertThat(poll(poller, Position.START)).isEqualTo("?~999");
    }
  }
}
