/** A table's log: sorted, checksummed segments of changes, which are written once and merged. */
@NullMarked
package dev.composite.store.log;

import org.jspecify.annotations.NullMarked;
