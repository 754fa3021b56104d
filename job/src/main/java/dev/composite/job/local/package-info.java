/** Runs jobs on a Flink cluster inside this process. */
@NullMarked
package dev.composite.job.local;

import org.jspecify.annotations.NullMarked;
