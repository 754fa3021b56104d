package dev.composite.spi;

/**
 * One state of a connection's system, such as a transaction, in which one poll reads a composite's
 * sources there, one after another. It connects when the first of them is.
 */
public interface SharedRead extends AutoCloseable {
  /** The same source, as this state has it. */
  RecordSource of(RecordSource source);

  @Override
  void close();
}
