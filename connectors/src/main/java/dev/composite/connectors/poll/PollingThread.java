package dev.composite.connectors.poll;

import dev.composite.config.plan.SourcePlan;
import dev.composite.connectors.record.UnreadableSourceException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Polls one source, so that a slow read holds up neither the others nor a checkpoint. */
final class PollingThread implements Runnable {
  /** A file that is replaced just as it is read is no reason to fail the table. */
  private static final int TRIES_WHILE_CHANGING = 2;

  private final SourcePlan source;
  private final Supplier<Poller> openPoller;
  private final Path spoolFolder;
  private final Inbox inbox;
  private Position position;
  private @Nullable Spool spool;

  PollingThread(
      SourcePlan source,
      Supplier<Poller> openPoller,
      Position position,
      Path spoolFolder,
      Inbox inbox) {
    this.source = source;
    this.openPoller = openPoller;
    this.position = position;
    this.spoolFolder = spoolFolder;
    this.inbox = inbox;
  }

  @Override
  public void run() {
    try (Poller poller = openPoller.get()) {
      String reported = null;
      while (true) {
        Outcome outcome = poll(poller, TRIES_WHILE_CHANGING);
        if (outcome.read() != null || !outcome.unreadable().equals(reported)) {
          reported = outcome.unreadable();
          inbox.deliver(outcome);
          position = outcome.done().get();
        }
        Thread.sleep(source.origin().reading().every().toMillis());
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    } catch (IOException | ExecutionException | RuntimeException | Error failure) {
      inbox.fail(failure);
    }
  }

  private Outcome poll(Poller poller, int tries) throws InterruptedException, IOException {
    try {
      Poller.Read read = poller.poll(position, this::spool).orElse(null);
      if (read == null) {
        discardSpool();
      }
      Outcome outcome = new Outcome(source.index(), read, spool, "", new CompletableFuture<>());
      spool = null;
      return outcome;
    } catch (UnreadableSourceException unreadable) {
      discardSpool();
      return unreadable.isChanging() && tries > 1
          ? poll(poller, tries - 1)
          : new Outcome(source.index(), null, null, unreadable.reason(), new CompletableFuture<>());
    } finally {
      discardSpool();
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
