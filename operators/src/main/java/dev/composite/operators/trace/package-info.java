/** Tells what lies behind one row, for {@code composite why}. */
@NullMarked
package dev.composite.operators.trace;

import org.jspecify.annotations.NullMarked;
