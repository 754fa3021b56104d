package dev.composite.config.definition;

import static dev.composite.spi.WikiConnector.ALONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.spi.WikiConnector;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  private static final Kind ATTACHMENT = ALONE.kinds(Kind.Use.SOURCE).get(0);

  @Test
  void eachRecordGetsItsOwnPropertiesByTheirNamesInYaml() {
    Settings settings =
        new Settings(ATTACHMENT, Map.of("attachment", "a", "default", List.of("x"), "skip", 2L));

    assertThat(settings.options()).contains(new WikiConnector.Attachment("a", List.of("x")));
    assertThat(settings.as(WikiConnector.LineOptions.class).skip()).isEqualTo(2);
  }

  @Test
  void whatIsLeftOutIsNullOrEmpty() {
    assertThat(new Settings(null, Map.of("wiki", "w")).as(WikiConnector.Login.class))
        .isEqualTo(new WikiConnector.Login("w", null, null, Map.of(), null));
  }

  @Test
  void aSourceWithoutAKindIsToldWhichThereAre() {
    assertThat(problemsOf(Settings.NONE))
        .containsExactly(
            "MISSING_PROPERTY: This source does not say what kind it is. Add `attachment` or"
                + " `composite`.");
  }

  @Test
  void twoKindsConflict() {
    assertThat(problemsOf(new Settings(ATTACHMENT, Map.of("attachment", "a", "composite", "c"))))
        .containsExactly(
            "CONFLICTING_PROPERTIES: A source has `attachment` or `composite`, not both. Keep"
                + " one.");
  }

  @Test
  void aPropertyOfAnotherKindIsAnErrorThatSaysWhoseItIs() {
    Kind composite = ALONE.kinds(Kind.Use.SOURCE).get(1);

    assertThat(problemsOf(new Settings(composite, Map.of("composite", "c", "skip", 1L))))
        .containsExactly(
            "UNKNOWN_PROPERTY: `skip` is for a source with `attachment`, and this one has"
                + " `composite`. Remove it.");
  }

  @Test
  void theOptionsRecordChecksItsValues() {
    assertThat(problemsOf(new Settings(ATTACHMENT, Map.of("attachment", "a/b"))))
        .containsExactly("INVALID_VALUE: Name it without a folder.");
  }

  @ParameterizedTest
  @CsvSource({"500ms, PT0.5S", "2s, PT2S", "15 m, PT15M", "1h, PT1H", "7d, PT168H"})
  void aTimeHasItsUnit(String written, Duration time) {
    assertThat(Scalars.parse(written, Duration.class)).isEqualTo(time);
  }

  @ParameterizedTest
  @CsvSource({
    "2, java.time.Duration, with its unit",
    "0s, java.time.Duration, with its unit",
    "-1, java.lang.Long, not negative",
    "1.5, java.lang.Long, a whole number",
    "perhaps, java.lang.Boolean, true or false",
    "change, dev.composite.config.definition.ReadMode, Did you mean `changes`?"
  })
  void aScalarThatIsWrittenWronglySaysWhatToWrite(String written, Class<?> type, String mend) {
    assertThatThrownBy(() -> Scalars.parse(written, type)).hasMessageContaining(mend);
  }

  private static List<String> problemsOf(Settings settings) {
    Problems problems = new Problems(Path.of("t.yaml"));
    settings.check(Kind.Use.SOURCE, ALONE, new Checks(Place.ROOT, problems));
    return problems.inLineOrder().stream().map(one -> one.code() + ": " + one.message()).toList();
  }
}
