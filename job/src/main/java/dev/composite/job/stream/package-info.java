/**
 * Applies the keyed messages of any {@link dev.composite.spi.flink.StreamSource} as a changelog.
 * Start at {@link MessageDecoder}, and go on to {@link Changelog}.
 */
@NullMarked
package dev.composite.job.stream;

import org.jspecify.annotations.NullMarked;
