package dev.composite.config.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.spi.WikiConnector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
  private static final String WIKI = "https://example.com";

  @TempDir private Path folder;

  @Test
  void referencesAreFilledInFromTheEnvironmentAndFromFiles() throws IOException {
    Files.writeString(folder.resolve("token"), "t0ken\n");
    NamedConnection named =
        connection("wiki", "https://${HOST}", "user", "${USER:-guest}", "token", "${file:token}");

    ResolvedConnection resolved = new ResolvedConnection(named, Map.of("HOST", "example.com")::get);

    assertThat(resolved.options(WikiConnector.Login.class))
        .isEqualTo(new WikiConnector.Login(WIKI, "guest", "t0ken", Map.of(), null));
    assertThat(resolved.standIns()).isEqualTo(Map.of("example.com", "${HOST}", "t0ken", "***"));
  }

  @ParameterizedTest
  @CsvSource({"${TOKEN}, the environment variable TOKEN", "${file:token}, the file token"})
  void aReferenceWithoutAValueIsNamed(String reference, String need) {
    NamedConnection named = connection("wiki", WIKI, "token", reference);

    assertThatThrownBy(() -> new ResolvedConnection(named, variable -> null))
        .isInstanceOf(ConnectionException.class)
        .hasMessageContaining("Connection `docs` needs " + need);
  }

  @ParameterizedTest
  @CsvSource({
    "token, t0ken, true",
    "token, ${TOKEN}, false",
    "token, ${TOKEN:-t0ken}, true",
    "user, ann, false",
    "wiki, https://ann:pw@example.com, true",
    "wiki, https://ann:${PW}@example.com, false",
    "wiki, https://example.com?password=pw, true"
  })
  void aSecretThatIsWrittenOutIsTold(String property, String value, boolean isWrittenOut) {
    assertThat(connection(property, value).spellsOutASecret()).isEqualTo(isWrittenOut);
  }

  @ParameterizedTest
  @CsvSource({"t0ken, ${TOKEN}", "${TOKEN}, t0ken"})
  void aReferenceHidesNoSecretOfTheSameName(String own, String inAMap) {
    Map<String, Object> properties =
        Map.of("headers", Map.of("token", inAMap), "properties", Map.of("token", own));

    assertThat(WikiConnector.connection(".", properties).spellsOutASecret()).isTrue();
  }

  @Test
  void whatIdentifiesAConnectionHasNoSecret() {
    ResolvedConnection resolved =
        connection("wiki", "https://ann:pw@example.com?space=1&token=t0ken", "token", "t0ken")
            .resolve();

    assertThat(resolved.identity()).isEqualTo("{wiki=https://example.com?space=1}");
    assertThat(resolved.server()).isEqualTo(WIKI);
    assertThat(resolved).hasToString("docs");
  }

  private NamedConnection connection(String... namesAndValues) {
    Map<String, Object> properties = new HashMap<>();
    for (int name = 0; name < namesAndValues.length; name += 2) {
      properties.put(namesAndValues[name], namesAndValues[name + 1]);
    }
    return WikiConnector.connection(folder.toString(), properties);
  }
}
