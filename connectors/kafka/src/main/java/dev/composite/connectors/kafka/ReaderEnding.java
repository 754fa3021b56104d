package dev.composite.connectors.kafka;

import org.apache.flink.api.connector.source.SourceEvent;

/**
 * A build's reader sends this when it is done, and ends when it comes back. Flink fails a job in
 * which an event meets a task that is just ending, so no metadata may be on its way by then.
 */
record ReaderEnding() implements SourceEvent {}
