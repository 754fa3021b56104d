package dev.composite.job.poll;

import dev.composite.config.plan.SourcePlan;
import dev.composite.job.failure.Attempts;
import dev.composite.spi.ConnectorException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Polls one group of sources, which is most often a single one, so that a slow read holds up
 * neither the other groups nor a checkpoint.
 */
final class PollingThread implements Runnable {
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(250);
  private static final Duration LONGEST_UNSETTLED = Duration.ofMinutes(1);

  private final List<SourcePlan> sources;
  private final BiFunction<SourcePlan, Moment, Poller> openPoller;
  private final Path spoolFolder;
  private final Inbox inbox;
  private final Moment moment;
  private final List<Member> members = new ArrayList<>();
  private List<Position> positions;
  private @Nullable Spool spool;
  private int tries;

  private record Member(int source, Poller poller, Attempts attempts) {}

  /** The positions are those of all the plan's sources. */
  PollingThread(
      List<SourcePlan> sources,
      BiFunction<SourcePlan, Moment, Poller> openPoller,
      List<Position> positions,
      Path spoolFolder,
      Inbox inbox) {
    this.sources = sources;
    this.openPoller = openPoller;
    this.positions = positions;
    this.spoolFolder = spoolFolder;
    this.inbox = inbox;
    moment = new Moment(sources);
  }

  @Override
  public void run() {
    try {
      for (SourcePlan source : sources) {
        Attempts attempts = new Attempts(source.origin().location(), source.origin().connection());
        members.add(new Member(source.index(), openPoller.apply(source, moment), attempts));
      }
      List<String> reported = List.of();
      while (true) {
        Round round = new Round(pollAll(), new CompletableFuture<>());
        if (round.hasReads() || !round.reasons().equals(reported)) {
          reported = round.reasons();
          inbox.deliver(round);
          positions = round.done().get();
        }
        Thread.sleep(sources.get(0).origin().reading().every().toMillis());
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    } catch (IOException | ExecutionException | RuntimeException | Error failure) {
      inbox.fail(failure);
    } finally {
      members.forEach(member -> member.poller().close());
    }
  }

  /**
   * If one source cannot be read, the others' reads are dropped, or they would get ahead of it. If
   * it took a second try, that was at another moment, and all are read again.
   */
  private List<Outcome> pollAll() throws IOException {
    List<Outcome> outcomes = new ArrayList<>();
    while (true) {
      tries = 0;
      try (moment) {
        for (Member member : members) {
          outcomes.add(poll(member));
        }
        if (outcomes.stream().anyMatch(outcome -> !outcome.unreadable().isEmpty())) {
          return outcomes.stream().map(Outcome::withoutRead).toList();
        }
        if (members.size() == 1 || tries == members.size()) {
          List<Outcome> kept = List.copyOf(outcomes);
          outcomes.clear();
          return kept;
        }
      } finally {
        for (Outcome dropped : outcomes) {
          dropped.discardSpool();
        }
        outcomes.clear();
      }
    }
  }

  private Outcome poll(Member member) throws IOException {
    try {
      Poller.Read read = member.attempts().get(() -> readWhenSettled(member)).orElse(null);
      if (read == null) {
        discardSpool();
      }
      Outcome outcome = new Outcome(member.source(), read, spool, "");
      spool = null;
      return outcome;
    } catch (ConnectorException unreadable) {
      return new Outcome(member.source(), null, null, unreadable.reason());
    } finally {
      discardSpool();
    }
  }

  private Optional<Poller.Read> readWhenSettled(Member member)
      throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(LONGEST_UNSETTLED);
    while (true) {
      discardSpool();
      tries++;
      try {
        Optional<Poller.Read> read =
            member.poller().poll(positions.get(member.source()), this::spool);
        if (spool != null) {
          spool.flush();
        }
        return read;
      } catch (UnsettledException unsettled) {
        if (Instant.now().isAfter(deadline)) {
          throw ConnectorException.unavailable(String.valueOf(unsettled.getMessage()));
        }
        Thread.sleep(BETWEEN_LOOKS.toMillis());
      }
    }
  }

  private void discardSpool() throws IOException {
    if (spool != null) {
      spool.close();
      spool = null;
    }
  }

  private Spool spool() {
    if (spool == null) {
      spool = new Spool(spoolFolder);
    }
    return spool;
  }
}
