/** Compares a table with what a test of its definition expects. */
@NullMarked
package dev.composite.host.check;

import org.jspecify.annotations.NullMarked;
