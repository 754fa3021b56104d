package dev.composite.spi;

import static dev.composite.spi.WikiConnector.ALONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.definition.ConnectionDefinition;
import dev.composite.config.definition.Kind;
import dev.composite.config.definition.Options;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import org.apache.commons.lang3.SerializationUtils;
import org.junit.jupiter.api.Test;

class ConnectorsTest {
  record Unbindable(String wiki, int retries) implements Options {}

  @Test
  void onlyThoseThatAreHandedInHaveKinds() {
    assertThat(new Connectors(List.of()).kinds(Kind.Use.SOURCE))
        .map(Kind::name)
        .containsExactly("composite");
    assertThat(ALONE.kinds(Kind.Use.SOURCE))
        .map(kind -> kind.name() + " through " + kind.connection())
        .containsExactly("attachment through wiki", "composite through ");
    assertThat(ALONE.kinds(Kind.Use.TARGET)).isEmpty();
  }

  @Test
  void aKindThatTakesFormatsHasTheirPropertiesAfterItsOwn() {
    assertThat(ALONE.formatNames()).containsExactly("lines", "log");
    assertThat(ALONE.kinds(Kind.Use.SOURCE).get(0).properties().keySet())
        .containsExactly("attachment", "default", "skip");
  }

  @Test
  void aConnectionFindsItsConnectorAfterTravellingWithTheJob() {
    NamedConnection sent = WikiConnector.connection(".", Map.of("wiki", "https://example.com"));

    NamedConnection received = SerializationUtils.roundtrip(sent);

    assertThat(received).isEqualTo(sent);
    assertThat(received.connector()).isInstanceOf(WikiConnector.class).isSameAs(sent.connector());
  }

  @Test
  void aConnectionMayBeOnlyWhatItsConnectorHas() {
    ConnectionDefinition wiki = WikiConnector.connection(".", Map.of("wiki", "w")).definition();

    assertThat(wiki.mayBe(ConnectionDefinition.Direction.SOURCE)).isTrue();
    assertThat(wiki.mayBe(ConnectionDefinition.Direction.TARGET)).isFalse();
  }

  @Test
  void aPropertyThatYamlCannotGiveIsRefusedByName() {
    assertThatThrownBy(() -> new Kind(Unbindable.class, "", ALONE))
        .isInstanceOf(ServiceConfigurationError.class)
        .hasMessageContainingAll("`retries`", "Unbindable", "Long");
  }
}
