package dev.composite.job.poll;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.workspace.Workspace;
import dev.composite.spi.Connectors;
import dev.composite.spi.RecordSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CursorStateTest {
  @TempDir private Path folder;

  @ParameterizedTest
  @CsvSource({
    "//127.0.0.1/erp?password=two&user=a,                 ann, two, true,  false",
    "//127.0.0.1/erp?password=one&user=a&currentSchema=b, ann, one, false, true",
    "//127.0.0.1/erp?password=one&user=a,                 bob, one, false, true",
    "//127.0.0.1/crm?password=one&user=a,                 ann, one, false, true"
  })
  void aCursorOutlastsOnlyAChangeOfSecrets(
      String address, String user, String password, boolean resumes, boolean hasMoved)
      throws IOException {
    CursorState saved =
        beginning("//127.0.0.1/erp?password=one&user=a", "ann", "one").at("[7]", List.of("id"));

    CursorState next = beginning(address, user, password);

    assertThat(next.resuming(saved).cursor()).isEqualTo(resumes ? "[7]" : "");
    assertThat(next.hasMovedFrom(saved)).isEqualTo(hasMoved);
  }

  private CursorState beginning(String address, String user, String password) throws IOException {
    Files.writeString(
        folder.resolve("connections.yaml"),
        "erp: {jdbc: 'jdbc:postgresql:%s', user: %s, password: %s}"
            .formatted(address, user, password));
    Files.writeString(
        folder.resolve("t.yaml"),
        "id: t\nsources: [{alias: s, connection: erp, table: t}]\ncolumns: all");
    return CursorState.beginningOf(
        (RecordSource)
            Workspace.load(folder, Connectors.installed())
                .planOf("t")
                .orElseThrow()
                .sources()
                .get(0)
                .origin(),
        "");
  }
}
