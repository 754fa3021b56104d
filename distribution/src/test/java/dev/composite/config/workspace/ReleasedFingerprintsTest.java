package dev.composite.config.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.plan.Fingerprint;
import dev.composite.config.plan.Plan;
import dev.composite.spi.Connectors;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The fingerprints that release a7b4d55 computed, for definitions that between them use all of its
 * properties. They are in users' stores and savepoints: never change one here.
 */
class ReleasedFingerprintsTest {
  private static final Path DEFINITIONS = Path.of("src/test/definitions/released");

  /** With another, an upgraded job would rebuild, and a cluster would refuse its savepoint. */
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          files,      94ff2f0d2f23445b47c8c13aad4f8efdfe014d4dde59e0f94688f5c784288518
          joins,      b56c3dfb75bdac7c8d7ff4dff2154d2e8d035d2f9c5e0c272f68df4d4ff5cad1
          plain,      b162fc6eaed1b7e693f2442ed8d14d87e82d440c9f5d6c9c71a25b93af537df3
          stacked,    554ce529db25d1e1f7e7880258c0f1a4b2d3c5f4572f77b367022a0358592163
          strict,     286fee212c6d8eeed5e5e1feb821849843a6f9bfeb5ff14bd36d9035f5e72ca0
          summarised, ee53f6387fe73167a10fb81da00346db1fc1848884491905e7e24ffee22b422d
          """)
  void aPlanKeepsItsFingerprint(String id, String fingerprint) throws IOException {
    assertThat(plan(id).fingerprint().current()).isEqualTo(fingerprint);
  }

  /** Release 6db62f7 counted `notify`, so that an edit there threw the state away. */
  @Test
  void noticesAreNoPartOfItAndYetTheirOldStateIsKnown() throws IOException {
    Fingerprint fingerprint = plan("told").fingerprint();
    assertThat(fingerprint.current())
        .isEqualTo("37b6813b65c67a134dbd7f88ebe8b825b3bfd5648019d37c5efeff987cc959f7");
    assertThat(
            fingerprint.matches("de9844d730a100765310200666f5ed8a642d715162141d104daf20bf38259ec5"))
        .isTrue();
  }

  /** With another, the gate would forget the join's counts and what was approved for it. */
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          joins,      690d05f4805da2005e11ab9362db06435fdec5777d72307e01b6df10ee765cb4
          summarised, 60655c91bd78b5ec3c38f2f3a46d84a7182654762da9569fca2fceaacc43dc9f
          """)
  void aJoinKeepsItsFingerprint(String id, String fingerprint) throws IOException {
    assertThat(plan(id).thresholds().join()).isEqualTo(fingerprint);
  }

  private static Plan plan(String id) throws IOException {
    DefinitionFile file =
        Workspace.load(DEFINITIONS.resolve(id + ".yaml"), Connectors.installed()).selected().get(0);
    assertThat(file.plan()).as("%s", file.problems().inLineOrder()).isNotNull();
    return file.plan();
  }
}
