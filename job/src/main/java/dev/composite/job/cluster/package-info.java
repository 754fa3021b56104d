/** The entry point of the jar that is submitted to a Flink cluster. */
@NullMarked
package dev.composite.job.cluster;

import org.jspecify.annotations.NullMarked;
