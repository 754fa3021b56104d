/** Debezium's change events, from a topic or a file. */
@NullMarked
package dev.composite.job.debezium;

import org.jspecify.annotations.NullMarked;
