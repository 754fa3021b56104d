package dev.composite.spi;

import dev.composite.config.plan.Target;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A log in which a key's last message stands, such as a compacted topic, and which gets a table's
 * notes and errors. The job words the messages, and remembers what it has sent.
 */
public interface ActivityTarget extends Target {
  /** For one thread. After a transient {@link ConnectorException} another is opened. */
  interface ActivityWriter extends AutoCloseable {
    /** Returns the keys that were refused, each with its reason, once the others are durable. */
    Map<String, String> write(Map<String, String> messages);

    /** Differs for a log that was deleted and made again. */
    String incarnation();

    /** Called every few seconds. Fails if the log has gone or been replaced. */
    void probe();

    /** Whether it may lack a message that was sent since {@link #restart}. */
    boolean hasLostMessages();

    /** Everything is about to be sent, so no message that it has now is relied on any more. */
    void restart();

    /**
     * Hands over the composite's messages that this writer did not send, once, by key and a page at
     * a time. They come from a job that crashed, was replaced, or had a store since restored.
     */
    void strays(Consumer<Map<String, String>> pages);

    @Override
    void close();
  }

  /**
   * Fails if it could not be written, and changes nothing. Returns a sentence on what a job would
   * first set up, or nothing.
   */
  String check();

  ActivityWriter open(DeliveryContext context);

  @Override
  default boolean carriesActivity() {
    return true;
  }
}
