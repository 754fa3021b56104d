package dev.composite.spi.watchdog;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.value.Texts;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens one JDBC connection, and closes its socket when a wait for it is in vain: the thread that
 * waits has been interrupted, or the server is frozen.
 *
 * <p>No driver or pool does this, and a socket's timeout will not do. It does not cover writes, and
 * to it a long statement is as silent as a frozen server. So while the connection is silent, the
 * server is asked on a second one, and is waited for as long as it answers there.
 */
public final class Watchdog {
  private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);
  private static final Duration TICK = Duration.ofMillis(250);
  private static final Duration BETWEEN_QUESTIONS = Duration.ofSeconds(3);

  /** Any other failure, such as "too many connections", is the server's own answer. */
  private static final Set<String> NO_ANSWER = Set.of("08000", "08001", "08003", "08006", "08S01");

  private static final Duration TIMEOUT_IN_A_HURRY = Duration.ofSeconds(2);
  private static volatile boolean isHurried;

  /** Connects through a driver whose {@code socketFactory} is {@link WatchedSockets}. */
  public interface Connecting {
    Connection open() throws SQLException;
  }

  private final String server;
  private final Duration timeout;
  private final Connecting opener;

  /** Until then, the server has nothing to be busy with. */
  private volatile boolean isOpen;

  private volatile boolean hasGivenUp;

  /** The server's name is for the log. The timeout is how long it may take to answer. */
  public Watchdog(String server, Duration timeout, Connecting opener) {
    this.server = server;
    this.timeout = timeout;
    this.opener = opener;
  }

  /** For a process that is ending: from now on, no silent server gets its whole timeout. */
  public static void hurry() {
    isHurried = true;
  }

  public Connection open() throws SQLException {
    Connection connection = WatchedSockets.open(opener, this);
    hasGivenUp = false; // It may have given up on the first of several hosts.
    isOpen = true;
    return connection;
  }

  /** The true cause of the connection's failures, if it was closed for the server's silence. */
  public Optional<SQLException> silence() {
    String reason =
        "the server did not answer within " + Texts.count(timeout().toSeconds(), "second");
    return hasGivenUp ? Optional.of(new SQLException(reason)) : Optional.empty();
  }

  void watch(WatchedSocket socket) {
    inBackground(
        () -> {
          try (socket) {
            while (!socket.isClosed() && !waitsInVain(socket)) {
              Thread.sleep(TICK.toMillis());
            }
          } catch (IOException | InterruptedException failure) {
            LOG.warn("{}: its socket could not be watched to the end", server, failure);
          }
        });
  }

  /** Follows the wait that is in progress, if there is one, until it ends or is found to be. */
  private boolean waitsInVain(WatchedSocket socket) throws InterruptedException {
    WatchedSocket.Wait wait = socket.waiting();
    if (wait == null) {
      return false;
    }
    long heard = wait.sinceNanos();
    CompletableFuture<Boolean> answer = null;
    while (true) {
      Thread.sleep(TICK.toMillis());
      if (!wait.equals(socket.waiting())) {
        return false;
      }
      if (wait.thread().isInterrupted()) {
        return true;
      }
      if (!isOpen) {
        if (hasPassed(timeout(), heard)) {
          return giveUp();
        }
      } else if (answer == null) {
        if (hasPassed(BETWEEN_QUESTIONS, heard)) {
          answer = CompletableFuture.supplyAsync(this::serverAnswers, this::inBackground);
        }
      } else if (answer.isDone()) {
        if (!answer.join()) {
          LOG.warn("{} did not answer within {} s, and is given up", server, timeout().toSeconds());
          return giveUp();
        }
        heard = System.nanoTime();
        answer = null;
      }
    }
  }

  /** It runs a statement, since a pooler lets clients in without the server. */
  private boolean serverAnswers() {
    Watchdog impatient = new Watchdog(server, timeout, opener);
    try (Connection second = WatchedSockets.open(opener, impatient);
        Statement question = second.createStatement()) {
      question.execute("SELECT 1");
      return true;
    } catch (SQLException failure) {
      return !NO_ANSWER.contains(requireNonNullElse(failure.getSQLState(), ""));
    }
  }

  private Duration timeout() {
    return isHurried && timeout.compareTo(TIMEOUT_IN_A_HURRY) > 0 ? TIMEOUT_IN_A_HURRY : timeout;
  }

  private boolean giveUp() {
    hasGivenUp = true;
    return true;
  }

  private static boolean hasPassed(Duration time, long sinceNanos) {
    return System.nanoTime() - sinceNanos > time.toNanos();
  }

  private void inBackground(Runnable work) {
    Thread thread = new Thread(work, "watchdog of " + server);
    thread.setDaemon(true);
    thread.start();
  }
}
