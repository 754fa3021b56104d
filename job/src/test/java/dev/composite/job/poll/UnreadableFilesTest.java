package dev.composite.job.poll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.config.value.Keys;
import dev.composite.config.value.Schema;
import dev.composite.job.fetch.Position;
import dev.composite.spi.ConnectorException;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When files count as unreadable, and when they are read again. */
class UnreadableFilesTest extends PolledFiles {
  @Test
  void aLoneHeadingThatLacksAFieldPointsToOtherSheets() throws Exception {
    define("", "n");
    assertThatThrownBy(() -> poll("Notes", Position.START)).hasMessageContaining("set `sheet`");
  }

  @Test
  void aFieldMatchesAHeadingThatIsWrapped() throws Exception {
    define("", "Net amount");
    assertThat(poll("Report,2026~item,\"Net~amount\"~nut,10", Position.START)).isEqualTo("10");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          , key: [id]                   | id,n~1,5 / id,n~,6~2,7,8    | 1.txt line 2: its key field
          , key: [id]                   | id,n,p~1,5,a~2,6,b~3,10    | 0.txt line 4, the last, has no line end
          , key: [id], read: changes    | id,n,p~1,5,a~3,10          | 0.txt line 3, the last, has no line end
          , types: {n: number}          | n~five                      | 0.txt line 2
          , key: [id], read: changes    | id,n~1,5 / {"id":           | 1.txt line 1
          , key: [id], read: changes    | {"error": "timeout"}        | is an error reply
          , key: [id], format: debezium | {"id": 1}~{"id": 2}         | 0.txt line 1
          """)
  void aFileOfNothingButBadRecordsIsUnreadable(String properties, String files, String reason)
      throws IOException {
    define(properties, "n");
    assertThatThrownBy(() -> poll(files, Position.START))
        .isInstanceOf(ConnectorException.class)
        .hasMessageContaining(reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          , key: [id]                | id,n~1,5~,6 / id,n
          , where: s.n = 5           | item,n~a nut,5~a bolt,7~~Exported by Ann
          , where: s.n = 5           | item,n~nut,5~bolt,7~Exported by Ann
          , where: s.n < 6           | item,n,p~nut,5,a~bolt,7,b~Total,12
          , where: s.n < 6           | item,n,p~nut,5,a~bolt,7~pin,8
          , where: s.n < 6           | item,n,p~nut,5,a~bolt,7~
          , where: s.n < 6           | n~5 / n~6
          , key: [id], read: changes | id,n~1,5 / id,n~,6
          """)
  void oneThatIsEmptyOrFilteredOrOnlyABadBatchIsNot(String properties, String files)
      throws Exception {
    define(properties, "n");
    assertThat(poll(files, Position.START)).isEqualTo("5");
  }

  @Test
  void filesThatEarlierRulesHaveReadAreReadOnceMore() throws Exception {
    define("", "n");
    String files = "item,n~nut,10~Total,10";
    String earlier = Keys.sha256("{0.txt=" + Keys.sha256(files.replace('~', '\n')) + "}");
    assertThat(poll(files, new Position(earlier, 1, true, Schema.NONE))).isEqualTo("10");
    assertThat(poll(files, new Position(read.cursor(), 2, true, Schema.NONE))).isEmpty();
  }
}
