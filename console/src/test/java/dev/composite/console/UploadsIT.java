package dev.composite.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.console.page.Editor;
import dev.composite.host.TestHost;
import dev.composite.host.edit.DefinitionText;
import dev.composite.testkit.Patience;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The server sets each part of a form aside in a file, which holds what users have sent. */
class UploadsIT {
  private final String content = "id\n" + UUID.randomUUID() + "\n";

  @TempDir private Path folder;

  @ParameterizedTest
  @CsvSource({"orders.csv, true", "orders.exe, false"})
  void noCopyStaysInTheTemporaryFolder(String name, boolean isTaken) throws Exception {
    String form =
        String.join(
            "\r\n",
            "--part",
            "Content-Disposition: form-data; name=\"draft\"",
            "",
            Editor.encode(new DefinitionText("id: t\ncolumns: all\n")),
            "--part",
            "Content-Disposition: form-data; name=\"upload\"; filename=\"" + name + "\"",
            "",
            content,
            "--part--",
            "");
    try (TestConsole server = new TestConsole(TestHost.withoutJobs(folder), true)) {
      HttpResponse<String> page =
          server.send(
              "POST",
              "/new?step=sources",
              form,
              "Authorization",
              "Bearer " + server.token(),
              "Content-Type",
              "multipart/form-data; boundary=part");

      assertThat(page.body()).contains(isTaken ? "Uploaded " + name : "Upload a data file");
      assertThat(Files.exists(folder.resolve(name))).isEqualTo(isTaken);
      Patience.waitUntil("the request's files have gone").until(() -> copies().isEmpty());
    }
  }

  /** Other processes may have parts there too. */
  private List<Path> copies() throws IOException {
    List<Path> copies = new ArrayList<>();
    try (DirectoryStream<Path> parts =
        Files.newDirectoryStream(Path.of(System.getProperty("java.io.tmpdir")), "MultiPart*")) {
      for (Path part : parts) {
        if (isCopy(part)) {
          copies.add(part);
        }
      }
    }
    return copies;
  }

  private boolean isCopy(Path part) {
    try {
      return Files.size(part) == content.length() && Files.readString(part).equals(content);
    } catch (IOException goneOrAnothers) {
      return false;
    }
  }
}
