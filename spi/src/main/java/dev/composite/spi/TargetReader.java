package dev.composite.spi;

/** Reads back what a {@link KeyedTarget} holds. A failure is a {@link ConnectorException}. */
public sealed interface TargetReader extends AutoCloseable
    permits RowIndex, MessageReader, TargetReader.NotCreated {
  /** Of a target that a job has yet to set up, or that was dropped. */
  record NotCreated() implements TargetReader {}

  @Override
  default void close() {}
}
