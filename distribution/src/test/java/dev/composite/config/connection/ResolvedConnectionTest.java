package dev.composite.config.connection;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.definition.Options;
import dev.composite.config.workspace.Workspace;
import dev.composite.job.failure.Redaction;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.Connectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResolvedConnectionTest {
  record Login(String user, String password) implements Options {}

  @TempDir private Path folder;

  @Test
  void resolvesReferencesAnywhereAndHidesWhatTheyStandFor() throws IOException {
    Files.writeString(folder.resolve("secret"), "pa$$\\word\r\n");
    Files.writeString(
        folder.resolve("connections.yaml"),
        """
        erp:
          jdbc: jdbc:mariadb://${file:host}/erp?trustStorePassword=written-out
          user: ${file:user}
          password: ${file:secret}
        """);
    Files.writeString(folder.resolve("host"), "db.internal");
    Files.writeString(folder.resolve("user"), "a");
    NamedConnection named =
        new NamedConnection(
            "erp",
            Workspace.load(folder, Connectors.installed()).connections().get("erp"),
            folder.toString());
    ResolvedConnection resolved = named.resolve();

    assertThat(resolved.address())
        .isEqualTo("jdbc:mariadb://db.internal/erp?trustStorePassword=written-out");
    assertThat(resolved.options(Login.class)).isEqualTo(new Login("a", "pa$$\\word"));
    IOException words = new IOException("Bad " + resolved.address() + " for a with xpa$$\\wordx.");
    assertThat(
            new Redaction(named)
                .of(ConnectorException.unavailable("It is a failure", words, "Mend it.")))
        .isEqualTo(
            "It is a failure: Bad jdbc:mariadb://${file:host}/erp?trustStorePassword=*** for"
                + " ${file:user} with x***x. Mend it.");
  }
}
