package dev.composite.spi;

import dev.composite.config.plan.Target;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A receiver that is told when a table needs a person, and when that is over. It only formats and
 * sends. The job decides what to tell, and keeps each notice until it has been taken.
 */
public interface NoticeTarget extends Target {
  List<Notice.Occasion> when();

  /** Whether a notice may quote keys and values. */
  boolean samples();

  /** The body to send. It is stored meanwhile, and so must hold no secret. */
  String format(Notice notice);

  /** Fails if its settings cannot be used, and sends nothing. */
  void check();

  /**
   * Returns nothing once the notice is taken, or else the last words of a receiver that is gone for
   * good. Any other refusal is a {@link ConnectorException}.
   *
   * @param id the same on each try, so that the receiver can tell a repeat
   */
  Optional<String> send(String id, String body, Instant now);

  /** Tells one address from another, and does not give it away. */
  String addressHash();

  @Override
  default boolean carriesActivity() {
    return true;
  }
}
