/** Records as sources give them, and how a definition shapes them into rows. No Flink runs here. */
@NullMarked
package dev.composite.job.record;

import org.jspecify.annotations.NullMarked;
