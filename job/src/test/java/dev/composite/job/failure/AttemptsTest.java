package dev.composite.job.failure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchException;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.composite.spi.ConnectorException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;

class AttemptsTest {
  private final Attempts attempts = new Attempts("export", null);
  private int calls;

  @Test
  void onlyACallThatAsksForItIsTriedAgainAndAtMostThreeTimes() {
    assertThat(failWith(ConnectorException.misconfigured("wrong")).isTransient()).isFalse();
    assertThat(calls).isEqualTo(1);

    calls = 0;
    assertThat(failWith(ConnectorException.unavailable("busy").retryIn(Duration.ZERO)).reason())
        .isEqualTo("busy");
    assertThat(calls).isEqualTo(3);
    assertThat(attempts.<String>get(() -> "back")).isEqualTo("back");
  }

  @Test
  void aLongPauseIsListedWithItsEndAndNoCallIsMadeMeanwhile() {
    Instant earliest = Instant.now().plusSeconds(3_598);
    ConnectorException busy = ConnectorException.unavailable("busy.").retryIn(Duration.ofHours(1));
    String reason = failWith(busy).reason();

    assertThat(
            Instant.parse(reason.replaceFirst("busy. It is not called again before (.*)\\.", "$1")))
        .isBetween(earliest, Instant.now().plusSeconds(3_602));
    assertThat(failWith(busy).reason()).isEqualTo(reason);
    assertThat(calls).isEqualTo(1);
  }

  @Test
  void anyOtherFailureOfAConnectorMayPassAndAFaultsWordsAreNotShown() {
    ConnectorException unreachable = failWith(new IOException("no route"));
    assertThat(unreachable.isTransient()).isTrue();
    assertThat(unreachable.reason()).startsWith("export cannot be reached: no route.");

    assertThat(failWith(catchException(() -> Integer.parseInt("hunter2"))).reason())
        .contains("NumberFormatException")
        .doesNotContain("hunter2");
  }

  @Test
  void aJobThatIsStoppingIsNoFailureOfItsConnector() {
    CancellationException stopping = new CancellationException();

    assertThatThrownBy(() -> attempts.run(() -> raise(stopping))).isSameAs(stopping);
  }

  private ConnectorException failWith(Exception failure) {
    return catchThrowableOfType(ConnectorException.class, () -> attempts.run(() -> raise(failure)));
  }

  private void raise(Exception failure) throws Exception {
    calls++;
    throw failure;
  }
}
