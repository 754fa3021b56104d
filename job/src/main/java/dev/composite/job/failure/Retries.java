package dev.composite.job.failure;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.failsafe.RetryPolicyBuilder;
import dev.failsafe.function.CheckedSupplier;
import java.io.IOException;
import java.time.Duration;

/** Tries a call again on its own thread, which sleeps meanwhile. */
public final class Retries {
  private static final RetryPolicy<Object> FOR_EVER =
      RetryPolicy.builder().withBackoff(Backoff.FIRST, Backoff.LONGEST).withMaxRetries(-1).build();

  private Retries() {}

  /** With the usual growing pauses. Only an interrupt ends it early. */
  public static void untilDone(Runnable call) {
    Failsafe.with(FOR_EVER).run(call::run);
  }

  /** The start of a policy that tries for ever, at an even pace. */
  public static RetryPolicyBuilder<Object> every(Duration pause) {
    return RetryPolicy.builder().withDelay(pause).withMaxRetries(-1);
  }

  /** The call's last failure comes out as it is, where Failsafe would wrap a checked one. */
  public static <T> T get(RetryPolicy<Object> policy, CheckedSupplier<T> call)
      throws IOException, InterruptedException {
    try {
      return Failsafe.with(policy).get(call);
    } catch (FailsafeException wrapped) {
      if (wrapped.getCause() instanceof IOException failure) {
        throw failure;
      }
      if (wrapped.getCause() instanceof InterruptedException stopping) {
        Thread.interrupted(); // Failsafe has set it again, and the exception alone should tell.
        throw stopping;
      }
      throw wrapped;
    }
  }
}
