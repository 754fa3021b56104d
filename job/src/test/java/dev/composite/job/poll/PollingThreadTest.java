package dev.composite.job.poll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.config.plan.SourcePlan;
import dev.composite.config.value.Schema;
import dev.composite.config.workspace.Workspace;
import dev.composite.operators.flow.SourceContent;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.Connectors;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PollingThreadTest {
  @TempDir private Path folder;

  @Test
  void aSpoolThatCannotBeWrittenFailsTheJobAndNamesItsFolder() throws Exception {
    Path unusable = Files.createFile(folder.resolve("spools"));
    Poller poller =
        (position, spool) -> {
          spool.get().add("[1]", SourceContent.NOTHING);
          return Optional.empty();
        };

    Inbox inbox = firstPoll(poller, unusable);

    assertThatThrownBy(inbox::take)
        .hasMessageContainingAll("the disk", unusable.toString())
        .hasMessageNotContaining("connector");
  }

  @ParameterizedTest
  @CsvSource({"2, ''", "3, changing"})
  void aReadThatChangedIsDroppedAndTriedAgain(int changingReads, String unreadable)
      throws Exception {
    AtomicInteger polls = new AtomicInteger();
    Poller poller =
        (position, spool) -> {
          spool.get().add("[1]", SourceContent.NOTHING);
          if (polls.incrementAndGet() <= changingReads) {
            throw ConnectorException.unavailable("changing").retryIn(Duration.ZERO);
          }
          return Optional.of(new Poller.Read("cursor", Schema.NONE, true));
        };

    Outcome outcome = firstPoll(poller, folder).take().outcomes().get(0);

    assertThat(outcome.unreadable()).isEqualTo(unreadable);
    assertThat(outcome.spool() == null ? 0 : outcome.spool().remaining())
        .isEqualTo(unreadable.isEmpty() ? 1 : 0);
    outcome.discardSpool();
  }

  private Inbox firstPoll(Poller poller, Path spools) throws Exception {
    Files.writeString(folder.resolve("other.yaml"), "id: other");
    Path definition =
        Files.writeString(
            folder.resolve("t.yaml"),
            "id: t\nsources: [{alias: s, composite: other}]\ncolumns: all");
    SourcePlan source =
        Workspace.load(definition, Connectors.installed())
            .selected()
            .get(0)
            .plan()
            .sources()
            .get(0);
    Inbox inbox = new Inbox(1);
    Thread thread =
        new Thread(
            new PollingThread(
                List.of(source), (any, moment) -> poller, List.of(Position.START), spools, inbox));
    thread.start();
    inbox.available().get(1, TimeUnit.MINUTES);
    thread.interrupt();
    return inbox;
  }
}
