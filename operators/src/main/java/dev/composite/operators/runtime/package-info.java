/**
 * What every stateful function shares: bundles, and the operators that flush them at a window's
 * end.
 */
@NullMarked
package dev.composite.operators.runtime;

import org.jspecify.annotations.NullMarked;
