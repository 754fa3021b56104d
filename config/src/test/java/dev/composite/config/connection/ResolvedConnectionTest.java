package dev.composite.config.connection;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.definition.ConnectionDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResolvedConnectionTest {
  @TempDir private Path folder;

  @Test
  void resolvesReferencesAnywhereAndHidesWhatTheyStandFor() throws IOException {
    Files.writeString(folder.resolve("secret"), "pa$$\\word\r\n");
    ConnectionDefinition definition =
        new ConnectionDefinition(
            "jdbc:mariadb://${HOST}/erp?trustStorePassword=written-out",
            "${USER}",
            "${file:secret}",
            null,
            Map.of(),
            null,
            Map.of(),
            null,
            null);
    ResolvedConnection resolved =
        new ResolvedConnection(
            new NamedConnection("erp", definition, folder.toString()),
            Map.of("HOST", "db.internal", "USER", "a")::get);

    assertThat(resolved.address())
        .isEqualTo("jdbc:mariadb://db.internal/erp?trustStorePassword=written-out");
    assertThat(resolved.properties()).isEqualTo(Map.of("user", "a", "password", "pa$$\\word"));
    assertThat(
            resolved.describe(
                new IOException("Bad " + resolved.address() + " for a with xpa$$\\wordx.")))
        .isEqualTo("Bad jdbc:mariadb://${HOST}/erp?trustStorePassword=*** for ${USER} with x***x");
  }
}
