/** Runs jobs on a Flink cluster inside this process. */
@NullMarked
package dev.composite.host.local;

import org.jspecify.annotations.NullMarked;
