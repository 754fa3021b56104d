package dev.composite.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.commons.lang3.StringUtils.substringBetween;
import static org.apache.commons.lang3.StringUtils.substringsBetween;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectorPageTest {
  private static final Path PAGE = Path.of("../docs/writing-a-connector.md");
  private static final String IMPORTS =
      """
      import static java.nio.charset.StandardCharsets.*;
      import static java.nio.file.StandardCopyOption.*;
      import static java.nio.file.StandardOpenOption.*;
      import static java.util.stream.Collectors.*;
      import dev.composite.config.connection.*;
      import dev.composite.config.definition.*;
      import dev.composite.config.plan.*;
      import dev.composite.spi.*;
      import java.io.*;
      import java.nio.file.*;
      import java.util.*;
      import java.util.stream.*;
      """;

  @ParameterizedTest
  @ValueSource(strings = {"LabelsOptions", "LabelsSource", "LabelsConnector"})
  void itShowsTheExampleAsItIsCompiled(String name) throws IOException {
    String source =
        Files.readString(
            Path.of("../examples/connector/src/main/java/com/example/labels", name + ".java"));

    assertThat(Files.readString(PAGE)).contains(source.substring(source.indexOf("/**")));
  }

  @Test
  void itsTargetCompiles(@TempDir Path folder) throws IOException {
    String section = substringBetween(Files.readString(PAGE), "\n## A target\n", "\n## ");
    String listings = String.join("", substringsBetween(section, "```java\n", "```"));
    Path source = Files.writeString(folder.resolve("RowFolderConnector.java"), IMPORTS + listings);
    ByteArrayOutputStream errors = new ByteArrayOutputStream();

    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, errors, "-proc:none", source.toString());

    assertThat(status).as(errors.toString(UTF_8)).isZero();
    assertThat(folder.resolve("RowFiles.class")).exists();
  }
}
