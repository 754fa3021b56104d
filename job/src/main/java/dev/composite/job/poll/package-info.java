/** The Flink source for all that is read by looking again and again. */
@NullMarked
package dev.composite.job.poll;

import org.jspecify.annotations.NullMarked;
