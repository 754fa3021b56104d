package dev.composite.host.workspace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.composite.config.definition.Problem;
import dev.composite.config.definition.ProblemCode;
import dev.composite.host.TestHost;
import dev.composite.host.edit.DefinitionText;
import dev.composite.host.edit.FileVersions;
import dev.composite.host.failure.Refusal;
import dev.composite.store.Store;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DefinitionsTest {
  private static final String DEFINITION =
      "id: t\nsources: [{alias: s, file: s.csv}]\ncolumns: all\n";

  private Instant now = Instant.parse("2026-03-01T09:00:00Z");

  @TempDir private Path folder;
  private TestHost host;
  private ServedWorkspace served;
  private Definitions definitions;

  @BeforeEach
  void open() throws IOException {
    InstantSource time = () -> now;
    host = new TestHost(folder, "default", time.withZone(ZoneOffset.UTC));
    host.write("t.yaml", DEFINITION);
    host.write("s.csv", "id\n1\n");
    served = ServedWorkspace.open(host.host(), folder, true);
    definitions = served.definitions();
  }

  @AfterEach
  void close() {
    served.close();
  }

  @Test
  void anIdIsPermanent() {
    Draft renamed = definitions.open("t").edit(draft -> draft.set("id", "u"));

    assertThat(refusalOfSaving(renamed).problems())
        .extracting(Problem::code)
        .containsExactly(ProblemCode.INVALID_ID);
    assertThat(folder.resolve("t.yaml")).hasContent(DEFINITION);
  }

  @ParameterizedTest
  @CsvSource({"t, CONFLICT", "connections, BAD_INPUT", "../up, BAD_INPUT"})
  void aNewCompositeOverwritesNothing(String id, Refusal.Reason reason) {
    Draft draft = new Draft(id, new DefinitionText(DEFINITION.replace("id: t", "id: " + id)), "");

    assertThat(refusalOfSaving(draft).reason()).isEqualTo(reason);
  }

  @Test
  void aBrokenFileGoesByTheIdThatItWasBuiltUnder() throws IOException {
    try (Store store = host.openStore()) {
      store.catalog().startJob("built", "other.yaml", "plan", "run", List.of());
    }
    host.write("other.yaml", "{{{");
    host.write("never-built.yaml", "{{{");

    assertThat(definitions.all()).containsOnlyKeys("built", "never-built", "t");
  }

  @Test
  void anOfferThatHasWaitedAnHourGoesWithTheNext() throws IOException {
    FileVersions versions = definitions.fileVersions();
    FileVersions.Offer first = versions.offer("s.csv", InputStream.nullInputStream());
    now =
        Files.getLastModifiedTime(first.path().getParent())
            .toInstant()
            .plus(Duration.ofMinutes(59));
    versions.offer("s.csv", InputStream.nullInputStream());
    assertThat(versions.waiting("s.csv", first.stamp())).contains(first);

    now = now.plus(Duration.ofMinutes(2));
    versions.offer("s.csv", InputStream.nullInputStream());
    assertThat(versions.waiting("s.csv", first.stamp())).isEmpty();
  }

  @Test
  void aLimitSaysWhenItAllowsTheNextRun() {
    RunLimit limit = new RunLimit(served.stores(), "preview", 2);
    limit.take();
    now = now.plusSeconds(100);
    limit.take();

    Refusal refusal = catchThrowableOfType(Refusal.class, limit::take);
    assertThat(refusal.retryAfter()).hasSeconds(200);
    assertThat(refusal.detail()).contains("2 previews in 5 minutes", "200 seconds");

    now = now.plusSeconds(201);
    limit.take();
  }

  private Refusal refusalOfSaving(Draft draft) {
    return catchThrowableOfType(Refusal.class, () -> definitions.save(draft, "ann"));
  }
}
