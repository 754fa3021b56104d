package dev.composite.job.failure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.failsafe.RetryPolicy;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class RetriesTest {
  private static final RetryPolicy<Object> WHILE_BUSY =
      Retries.every(Duration.ofMillis(1)).handle(IllegalStateException.class).build();

  private int calls;

  @Test
  void aPassingFailureIsOutlasted() throws Exception {
    assertThat(
            Retries.<Integer>get(
                WHILE_BUSY, () -> ++calls < 5 ? raise(new IllegalStateException()) : calls))
        .isEqualTo(5);
  }

  @Test
  void anyOtherComesOutAtOnceAndAsItIs() {
    for (Exception other :
        List.of(new IOException(), new InterruptedException(), new ArithmeticException())) {
      assertThatThrownBy(() -> Retries.get(WHILE_BUSY, () -> ++calls + raise(other)))
          .isSameAs(other);
    }
    assertThat(calls).isEqualTo(3);
    assertThat(Thread.interrupted()).isFalse();
  }

  private static int raise(Exception failure) throws Exception {
    throw failure;
  }
}
