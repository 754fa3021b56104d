package dev.composite.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.spi.SourceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The same globs on this machine and on one of Flink's file systems. */
class GlobTest {
  private static final List<String> FILES =
      List.of(
          "out/_SUCCESS",
          "out/_common_metadata",
          "out/_delta_log/0.json",
          "out/_temporary/0/_temporary/part.csv",
          "out/_temporary/0/done.csv",
          "out/.hive-staging/part.csv",
          "out/_day=a%2Fb/part.csv",
          "out/n=1/part.csv",
          "out/n=1/.part.csv.crc",
          "out/n=1/more.csv._COPYING_",
          "out/n=1_$folder$",
          "out/~$open.xlsx",
          "out/_north.csv");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          out/**                   | out/_day=a%2Fb/part.csv out/_north.csv out/n=1/part.csv
          out/_temporary/**/*.csv  | out/_temporary/0/done.csv
          */_temporary/**/*.csv    | out/_temporary/0/_temporary/part.csv out/_temporary/0/done.csv
          out/{n=1,_delta_log}/*   | out/_delta_log/0.json out/n=1/part.csv
          out/_S*                  | out/_SUCCESS
          """)
  void whatWritersHideIsSkippedUnlessThePatternNamesIt(
      String glob, String found, @TempDir Path temp) throws IOException {
    Path workspace = temp.resolve("env=test");
    for (String name : FILES) {
      Files.createDirectories(workspace.resolve(name).getParent());
      Files.createFile(workspace.resolve(name));
    }
    List<String> expected = List.of(found.split(" ", -1));
    String uri = "file:" + workspace;
    assertThat(new LocalFiles(workspace, glob).list())
        .map(SourceFile::path)
        .containsExactlyInAnyOrderElementsOf(expected);
    assertThat(new RemoteFiles(uri, uri + "/" + glob).list())
        .map(SourceFile::path)
        .containsExactlyInAnyOrderElementsOf(expected);
  }
}
