package dev.composite.connectors.adaptive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Writer;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplyTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          true  | <message>Import erfolgreich</message>                          |
          true  | <message type='INFO' key='row-imported'>1 row</message>        |
          true  | <message type='WARNING'>Skipped</message>                      | Skipped
          true  | <message key='unheard-of'>Perhaps</message>                    | Perhaps
          true  | <message>Done</message><message>But</message>                  | Done; But
          true  | <message>No<context><col header='A' value='x'/></context></message> | No (A: x)
          false | <message type='INFO'>Locked</message>                          | Locked
          """)
  void aComplaintIsToldByItsMarksAndNeverByItsWords(boolean success, String messages, String words)
      throws IOException {
    String xml =
        "<response success='%s'><messages>%s</messages></response>".formatted(success, messages);

    Reply reply =
        Reply.read(
            new ByteArrayInputStream(xml.getBytes(UTF_8)), Writer.nullWriter(), text -> text);

    assertThat(reply.complaints()).isEqualTo(Optional.ofNullable(words));
  }
}
