package dev.composite.store.log;

import dev.composite.packed.Unpacker;
import java.util.function.BiFunction;

/**
 * One of the two kinds of segment, of rows or of findings.
 *
 * @param channel the name under which its segments are stored
 * @param read reads one entry of a segment
 */
public record EntryFormat<T extends LogEntry<T>>(
    String channel, BiFunction<Unpacker, StoredSegment, T> read) {}
