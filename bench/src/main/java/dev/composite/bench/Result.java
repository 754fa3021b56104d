package dev.composite.bench;

import java.util.Optional;

/**
 * One run.
 *
 * @param table empty for a contender that makes none
 */
record Result(double seconds, Optional<Checksum> table) {}
