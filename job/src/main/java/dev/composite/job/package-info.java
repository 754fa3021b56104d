/** From a plan to a Flink job. */
@NullMarked
package dev.composite.job;

import org.jspecify.annotations.NullMarked;
