package dev.composite.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.definition.BoundDefinition;
import dev.composite.config.definition.ConnectionDefinition;
import dev.composite.config.definition.Kind;
import dev.composite.config.definition.Options;
import dev.composite.config.definition.SourceDefinition;
import dev.composite.config.table.ActivityCode;
import dev.composite.spi.Connectors;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a source and a target must both do. The rows in these tests have an id and a name. */
abstract class ConnectorContract implements SystemUnderTest {
  static final Map<String, String> FIRST =
      Map.of("1", "Anna", "2", "Bjørn \"B\", Jr.", "3", "'; -- =1+1");
  static final Map<String, String> LATER = Map.of("1", "Anne", "3", "'; -- =1+1", "4", "Dag");
  private static final String SECRET = "not-the-s3cret";

  /** The workspace. It is new for each test. */
  @TempDir protected Path folder;

  protected KitTable table;

  abstract void define(String connections) throws Exception;

  abstract ActivityCode unreachable();

  @BeforeEach
  void openTable() {
    table = new KitTable(folder);
  }

  @AfterEach
  void closeTable() throws Exception {
    table.close();
  }

  @Test
  void everyPropertySaysWhatItMeans() {
    assertThat(
            Arrays.stream(Kind.Use.values())
                .flatMap(use -> Connectors.installed().kinds(use).stream())
                .flatMap(kind -> kind.properties().values().stream()))
        .allMatch(property -> property.isAnnotationPresent(Options.Help.class), "has @Help");
  }

  @Test
  void noKindDeclaresAPropertyThatAllHave() {
    assertNoneDeclaresAPropertyOf(ConnectionDefinition.class, Kind.Use.CONNECTION);
    assertNoneDeclaresAPropertyOf(SourceDefinition.class, Kind.Use.SOURCE);
    assertNoneDeclaresAPropertyOf(BoundDefinition.class, Kind.Use.TARGET);
  }

  private static void assertNoneDeclaresAPropertyOf(Class<?> common, Kind.Use use) {
    assertThat(Connectors.installed().kinds(use))
        .flatMap(kind -> kind.properties().keySet())
        .noneMatch(
            name ->
                Arrays.stream(common.getRecordComponents())
                    .anyMatch(component -> component.getName().equals(name)));
  }

  @Test
  void aRefusedLoginIsListedAndItsSecretIsNowhere() throws Exception {
    Optional<String> wrong = connectionsWith(SECRET);
    assumeTrue(wrong.isPresent(), "It has no secret");
    define(wrong.get());

    assertThat(table.build()).containsExactly(unreachable());
    assertThat(table.activity() + table.stored()).doesNotContain(SECRET);
    assertThat(table.definition().plan().connections())
        .as("a cluster would refuse it")
        .anyMatch(NamedConnection::spellsOutASecret);
  }
}
