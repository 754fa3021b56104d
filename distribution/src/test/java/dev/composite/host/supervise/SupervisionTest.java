package dev.composite.host.supervise;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.workspace.Workspace;
import dev.composite.spi.Connectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SupervisionTest {
  @TempDir private Path folder;

  @Test
  void aDamagedCheckpointOfATopicMayNeedAction() throws IOException {
    write("connections.yaml", "bus: {kafka: '127.0.0.1:1'}\n");
    write(
        "t.yaml",
        "id: t\nsources: [{alias: orders, connection: bus, topic: orders}]\ncolumns: all\n");

    assertThat(
            SupervisedJob.damageReport(
                Workspace.load(folder, Connectors.installed()).files().get(0).plan(), folder))
        .contains("is damaged", "the topic of `orders` has lost its oldest records")
        .doesNotContain("No action");
  }

  private void write(String name, String content) throws IOException {
    Files.writeString(folder.resolve(name), content);
  }
}
